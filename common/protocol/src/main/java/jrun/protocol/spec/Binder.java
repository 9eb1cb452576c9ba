package jrun.protocol.spec;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.SortedSet;
import java.util.TreeSet;
import jrun.os.hardware.Level;
import jrun.os.hardware.Topology;

/** Applies a {@link Binding.Mapped} rule to one node, once. */
final class Binder {
    private final Binding.Mapped rule;
    private final Level cpu;
    private final Topology node;
    /** For each object that ranks are mapped to, what they can be bound to there. */
    private final List<List<Target>> areas = new ArrayList<>();

    private final List<Target> targets = new ArrayList<>();
    private final SortedSet<Integer> crowdings = new TreeSet<>();

    private static final class Target {
        final BitSet threads;
        final int capacity;

        /** How much other jobs have of it: 0 only if they have no thread of its cores. */
        final int crowding;

        int ranks;

        Target(BitSet threads, int capacity, int crowding) {
            this.threads = threads;
            this.capacity = capacity;
            this.crowding = crowding;
        }

        boolean isFull() {
            return ranks >= capacity;
        }
    }

    /** @param node the part of {@code whole} that the job may use */
    Binder(Binding.Mapped rule, Level cpu, Topology node, Topology whole, OtherJobs others) {
        this.rule = rule;
        this.cpu = cpu;
        this.node = node;
        List<BitSet> cpus = node.objects(cpu);
        List<BitSet> cores = whole.objects(Level.CORE);
        for (BitSet threads : node.objects(rule.bindTo())) {
            int crowding = others.on(threads);
            for (BitSet core : cores) {
                crowding += core.intersects(threads) ? others.on(core) : 0;
            }
            targets.add(new Target(
                    threads, (int) cpus.stream().filter(threads::intersects).count(), crowding));
            crowdings.add(crowding);
        }
        for (BitSet area : node.objects(rule.mapBy())) {
            areas.add(targets.stream().filter(t -> t.threads.intersects(area)).toList());
        }
    }

    /** @param near for each rank, the threads near its GPUs; none if it may go anywhere */
    List<BitSet> bind(List<BitSet> near) throws BindingException {
        List<BitSet> bound = new ArrayList<>();
        int turn = 0;
        for (int i = 0; i < near.size(); i++) {
            List<Target> nearby = freeAmong(near.get(i));
            if (nearby.size() >= rule.width()) {
                bound.add(take(nearby));
                continue;
            }
            OptionalInt free = nextWithCapacity(turn);
            if (free.isEmpty() && !rule.overload()) {
                throw overloaded(near.size(), i);
            }
            turn = free.orElse(turn);
            bound.add(take(area(turn)));
            turn += (i + 1) % rule.ranksPerTurn() == 0 ? 1 : 0;
        }
        boolean byGpus = near.stream().anyMatch(threads -> !threads.isEmpty());
        return rule.rankBy().isPresent() && !byGpus
                ? renumbered(bound, rule.rankBy().get())
                : bound;
    }

    /** A core of its own matters more to a rank than a near one. */
    private List<Target> freeAmong(BitSet threads) {
        return targets.stream()
                .filter(t -> t.threads.intersects(threads) && !t.isFull() && t.crowding == crowdings.first())
                .toList();
    }

    private List<Target> area(int turn) {
        return areas.get(turn % areas.size());
    }

    /** How many ranks can have cores that no other job has. */
    int unsharedRanks() {
        crowdings.retainAll(List.of(0));
        int ranks = 0;
        for (OptionalInt turn = nextWithCapacity(0); turn.isPresent(); turn = nextWithCapacity(turn.getAsInt())) {
            take(area(turn.getAsInt()));
            ranks++;
        }
        return ranks;
    }

    /** The first turn from this one on that has room, among the areas that other jobs crowd least. */
    private OptionalInt nextWithCapacity(int turn) {
        for (int crowding : crowdings) {
            for (int next = turn; next < turn + areas.size(); next++) {
                if (area(next).stream()
                                .filter(t -> !t.isFull() && t.crowding <= crowding)
                                .count()
                        >= rule.width()) {
                    return OptionalInt.of(next);
                }
            }
        }
        return OptionalInt.empty();
    }

    private BitSet take(List<Target> area) {
        List<Target> leastUsed = new ArrayList<>(area);
        leastUsed.sort(Comparator.<Target>comparingInt(t -> t.isFull() ? Integer.MAX_VALUE : t.crowding)
                .thenComparingDouble(t -> (double) t.ranks / t.capacity));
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
