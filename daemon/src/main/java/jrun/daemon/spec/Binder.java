package jrun.daemon.spec;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;

/** Applies a {@link Binding.Mapped} rule to one node, once. */
final class Binder {
    private final Binding.Mapped rule;
    private final Level cpu;
    private final Topology node;
    /** For each object that ranks are mapped to, what they can be bound to there. */
    private final List<List<Target>> areas = new ArrayList<>();

    private static final class Target {
        final BitSet threads;
        final int capacity;
        int ranks;

        Target(BitSet threads, int capacity) {
            this.threads = threads;
            this.capacity = capacity;
        }
    }

    Binder(Binding.Mapped rule, Level cpu, Topology node) {
        this.rule = rule;
        this.cpu = cpu;
        this.node = node;
        List<BitSet> cpus = node.objects(cpu);
        List<Target> targets = new ArrayList<>();
        for (BitSet threads : node.objects(rule.bindTo())) {
            targets.add(new Target(
                    threads, (int) cpus.stream().filter(threads::intersects).count()));
        }
        for (BitSet area : node.objects(rule.mapBy())) {
            areas.add(targets.stream().filter(t -> t.threads.intersects(area)).toList());
        }
    }

    List<BitSet> bind(int ranks) throws BindingException {
        List<BitSet> bound = new ArrayList<>();
        int turn = 0;
        for (int i = 0; i < ranks; i++) {
            int skipped = 0;
            while (skipped < areas.size() && !hasRoom(area(turn + skipped))) {
                skipped++;
            }
            if (skipped == areas.size() && !rule.overload()) {
                throw overloaded(ranks, i);
            }
            turn += skipped % areas.size();
            bound.add(take(area(turn)));
            turn += (i + 1) % rule.ranksPerTurn() == 0 ? 1 : 0;
        }
        return rule.rankBy().isPresent() ? renumbered(bound, rule.rankBy().get()) : bound;
    }

    private List<Target> area(int turn) {
        return areas.get(turn % areas.size());
    }

    private boolean hasRoom(List<Target> area) {
        return area.stream().filter(t -> t.ranks < t.capacity).count() >= rule.width();
    }

    private BitSet take(List<Target> area) {
        List<Target> leastUsed = new ArrayList<>(area);
        leastUsed.sort(Comparator.comparingDouble(t -> (double) t.ranks / t.capacity));
        BitSet threads = new BitSet();
        for (Target target : leastUsed.subList(0, Math.min(rule.width(), area.size()))) {
            target.ranks++;
            threads.or(target.threads);
        }
        return threads;
    }

    private List<BitSet> renumbered(List<BitSet> bound, Level level) {
        record Place(BitSet threads, int round, int object) {}
        List<BitSet> objects = node.objects(level);
        int[] taken = new int[objects.size()];
        List<Place> places = new ArrayList<>();
        for (BitSet threads : bound) {
            int object = 0;
            while (!objects.get(object).intersects(threads)) {
                object++;
            }
            places.add(new Place(threads, level.isCpu() ? 0 : taken[object]++, object));
        }
        places.sort(Comparator.comparingInt(Place::round).thenComparingInt(Place::object));
        return places.stream().map(Place::threads).toList();
    }

    private BindingException overloaded(int ranks, int fitting) {
        String target = rule.bindTo().word();
        int cpus = node.objects(cpu).size();
        return new BindingException("cannot bind " + ranks + (ranks == 1 ? " rank to " : " ranks to ")
                + (rule.width() == 1 ? "a " + target : rule.width() + " " + target + "s") + " each: the job may use "
                + cpus + " " + cpu.word() + (cpus == 1 ? "" : "s") + " on the node, enough for " + fitting
                + ". Run fewer ranks there, or use --bind-to " + target + ":overload-allowed or --bind-to none");
    }
}
