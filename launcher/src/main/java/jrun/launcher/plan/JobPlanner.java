package jrun.launcher.plan;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import jrun.launcher.cli.Command;
import jrun.launcher.cli.Invocation;
import jrun.launcher.cli.Option;
import jrun.launcher.cli.Options;
import jrun.launcher.cli.Segment;
import jrun.launcher.cli.UsageException;
import jrun.launcher.cli.Value;
import jrun.launcher.plan.Policy.Strategy;
import jrun.launcher.plan.allocation.Allocation;
import jrun.launcher.plan.allocation.Offer;
import jrun.launcher.text.Text;
import jrun.os.hardware.NodeFacts;
import jrun.os.hardware.Ranges;
import jrun.protocol.spec.JobSpec;
import jrun.protocol.spec.Program;
import jrun.protocol.spec.RankMap;
import jrun.start.StartMethod;

/** Plans a job in two steps: which hosts need daemons, and then, with what those report, everything else. */
final class JobPlanner {
    private final Options options;
    private final Invocation in;
    private final Policy policy;
    private final Allocation allocation;
    private final Shipments shipments;
    private final Programs programs;
    private final List<OptionalInt> counts = new ArrayList<>();
    private final OptionalInt universe;
    private final boolean lineBuffered;
    private final boolean interactive;

    JobPlanner(Command.Run run, Policy policy, Allocation allocation, Invocation in) throws UsageException {
        this.options = run.options();
        this.in = in;
        this.policy = policy;
        this.allocation = allocation;
        for (Segment segment : run.segments()) {
            try {
                counts.add(count(segment, run.segments().size() > 1));
            } catch (UsageException e) {
                throw segment.locate(e);
            }
        }
        this.shipments = new Shipments(allocation.nodes().size() > 1
                || !allocation.nodes().get(0).host().local());
        this.programs = new Programs(run, in, shipments);
        shipments.addPreloaded(options, in.directory());
        this.universe = givenUniverse(options);
        this.lineBuffered = options.isOn(Option.LINE_BUFFERED, true);
        this.interactive = options.isOn(Option.LINE_BUFFERED, in.stdoutIsTerminal());
    }

    private JobPlanner(JobPlanner whole, Allocation rest) {
        this.options = whole.options;
        this.in = whole.in;
        this.policy = whole.policy;
        this.allocation = rest;
        this.counts.addAll(whole.counts);
        this.shipments = whole.shipments;
        this.programs = whole.programs;
        this.universe = whole.universe;
        this.lineBuffered = whole.lineBuffered;
        this.interactive = whole.interactive;
    }

    JobPlanner without(Set<String> lostHosts) throws UsageException {
        return new JobPlanner(this, allocation.without(lostHosts));
    }

    List<String> warnings() {
        return programs.warnings();
    }

    /** Whether the layout depends on the hosts' hardware. */
    boolean needsFacts() {
        boolean byCores =
                allocation.nodes().stream().anyMatch(node -> node.slots().isEmpty());
        return (byCores && policy.strategy() != Strategy.SEQUENCE) || policy.needsTopology();
    }

    /** The nodes that get ranks, or may. Refuses what can be refused without their facts. */
    List<Integer> nodesToStart() throws UsageException {
        List<NodeFacts> least = Collections.nCopies(allocation.nodes().size(), NodeFacts.LEAST);
        if (!needsFacts()) {
            return nodesWithRanks(layout(least));
        }
        streams(greatestSize());
        boolean oneCount = counts.size() == 1 && counts.get(0).isPresent();
        if (oneCount && counts.get(0).getAsInt() <= offered(allocation).size() && !policy.needsTopology()) {
            // Every host has a core, and more cores only draw ranks to the earlier hosts.
            try {
                return nodesWithRanks(layout(least));
            } catch (UsageException e) {
                return offered(allocation);
            }
        }
        return offered(allocation);
    }

    /** The nodes on which any program may run. */
    static List<Integer> offered(Allocation allocation) {
        return allocation.offers().stream()
                .flatMap(offer -> offer.shares().stream())
                .filter(share -> share.slots().orElse(1) > 0)
                .map(Offer.Share::host)
                .distinct()
                .sorted()
                .toList();
    }

    /** What a host that has no daemon yet is taken to be like. */
    static NodeFacts smallest(Collection<NodeFacts> known) {
        // Not Comparator.comparing, whose lambdas no class-data archive can hold.
        return Collections.min(
                known,
                (a, b) -> a.topology().cores().size() - b.topology().cores().size());
    }

    /** For each node of the allocation. */
    private List<NodeFacts> factsByNode(List<Integer> started, List<NodeFacts> facts, NodeFacts unstarted) {
        List<NodeFacts> byNode =
                new ArrayList<>(Collections.nCopies(allocation.nodes().size(), unstarted));
        for (int i = 0; i < started.size(); i++) {
            byNode.set(started.get(i), facts.get(i));
        }
        return byNode;
    }

    /** @param facts for each of the {@code started} nodes */
    JobSpec jobSpec(List<Integer> started, List<NodeFacts> facts) throws UsageException {
        List<NodeFacts> byNode = factsByNode(started, facts, NodeFacts.LEAST);
        int[] position = new int[byNode.size()];

        for (int i = 0; i < started.size(); i++) {
            position[started.get(i)] = i;
        }
        RankLayout layout = layout(byNode);
        int[] hostOfRank =
                Arrays.stream(layout.hostOfRank()).map(node -> position[node]).toArray();
        return new JobSpec(
                started.stream().map(this::nameOf).toList(),
                RankMap.of(hostOfRank),
                programs.list(),
                layout.programSizes(),
                slots(layout, started, facts),
                policy.binding(),
                in.environment(),
                streams(layout.size()),
                shipments.shipments(),
                shipments.stamps(),
                options.isOn(Option.FINALIZE_OPTIONAL),
                debug(layout, started));
    }

    /** The name of each rank's host, which need not be one of the {@code started}. */
    List<String> hostsOfRanks(List<Integer> started, List<NodeFacts> facts) throws UsageException {
        RankLayout layout = layout(factsByNode(started, facts, NodeFacts.LEAST));
        return Arrays.stream(layout.hostOfRank()).mapToObj(this::nameOf).toList();
    }

    private String nameOf(int node) {
        return allocation.nodes().get(node).host().name();
    }

    private Optional<JobSpec.Debug> debug(RankLayout layout, List<Integer> started) throws UsageException {
        Optional<String> ranks = debugRanks(layout);
        if (ranks.isEmpty()) {
            return Optional.empty();
        }
        List<String> logins = started.stream()
                .map(node -> allocation.nodes().get(node).host().login())
                .toList();
        return Optional.of(new JobSpec.Debug(ranks.get(), logins));
    }

    private RankLayout layout(List<NodeFacts> byNode) throws UsageException {
        RankLayout layout = new Mapper(allocation, policy, Capacity.of(allocation, policy, byNode)).map(counts);
        streams(layout.size());
        debugRanks(layout);
        return layout;
    }

    private List<Integer> nodesWithRanks(RankLayout layout) {
        return IntStream.range(0, allocation.nodes().size())
                .filter(node -> layout.ranksOn(node) > 0)
                .boxed()
                .toList();
    }

    private JobSpec.Slots slots(RankLayout layout, List<Integer> started, List<NodeFacts> facts) throws UsageException {
        List<Integer> perHost = new ArrayList<>();
        List<Integer> oversubscribed = new ArrayList<>();
        for (int i = 0; i < started.size(); i++) {
            int ranks = layout.ranksOn(started.get(i));
            int slots = layout.slotsOn(started.get(i));
            int onMachine = allocation.startMethod() == StartMethod.FORK ? layout.size() : ranks;
            // To Hydra, slots are the size of a turn rather than a limit.
            if (onMachine > facts.get(i).processors()
                    || (ranks > slots && !policy.request().hydra())) {
                oversubscribed.add(i);
            }
            perHost.add(slots);
        }
        return new JobSpec.Slots(universe(started, facts), List.copyOf(perHost), List.copyOf(oversubscribed));
    }

    private int universe(List<Integer> started, List<NodeFacts> facts) throws UsageException {
        if (universe.isPresent()) {
            return universe.getAsInt();
        }
        Capacity[] capacities = Capacity.of(allocation, policy, factsByNode(started, facts, smallest(facts)));
        return (int)
                Math.min(Arrays.stream(capacities).mapToLong(Capacity::slots).sum(), Integer.MAX_VALUE);
    }

    /** Empty for the slots of the allocation. */
    private static OptionalInt givenUniverse(Options options) throws UsageException {
        Value size = options.last(Option.UNIVERSE_SIZE).orElse(null);
        if (size == null || size.keyword().equals("system")) {
            return OptionalInt.empty();
        } else if (size.keyword().equals("infinite")) {
            return OptionalInt.of(0);
        } else if (Text.number(size.keyword()) < 1) {
            throw size.refusal("expected a number of ranks, SYSTEM or INFINITE");
        }
        return OptionalInt.of(Text.number(size.keyword()));
    }

    private JobSpec.Streams streams(int size) throws UsageException {
        Optional<Value> stdin = options.last(Option.STDIN);
        String reader = stdin.isPresent() ? stdin.get().keyword() : "0";
        if (reader.equals("all") || reader.equals("none")) {
            return new JobSpec.Streams(0, reader.equals("all") ? size : 0, lineBuffered, interactive);
        }
        int rank = Text.number(reader);
        if (rank < 0 || rank >= size) {
            throw stdin.orElseThrow()
                    .refusal(rank < 0 ? "expected a rank, all or none" : "the job has ranks 0 to " + (size - 1));
        }
        return new JobSpec.Streams(rank, 1, lineBuffered, interactive);
    }

    private Optional<String> debugRanks(RankLayout layout) throws UsageException {
        Value list = options.last(Option.DEBUG_RANKS).orElse(null);
        if (list == null) {
            return Optional.empty();
        }
        BitSet ranks;
        try {
            ranks = Ranges.parse(list.keyword().equals("all") ? "0-" + (layout.size() - 1) : list.text());
        } catch (IllegalArgumentException e) {
            throw list.refusal(e.getMessage() + ", or all");
        }
        if (ranks.length() > layout.size()) {
            throw list.refusal("the job has ranks 0 to " + (layout.size() - 1));
        }
        int first = 0;
        for (int i = 0; i < counts.size(); i++) {
            int rank = ranks.nextSetBit(first);
            first += layout.programSizes().get(i);
            if (rank >= 0 && rank < first && programs.list().get(i).executable() instanceof Program.Native other) {
                throw list.refusal("rank " + rank + " runs " + Text.quote(other.name()) + ", which is not Java");
            }
        }
        return Optional.of(Ranges.format(ranks));
    }

    private int greatestSize() {
        long total = counts.stream()
                .mapToLong(count -> count.orElse(Mapper.MAX_RANKS))
                .sum();
        return (int) Math.min(total, Mapper.MAX_RANKS);
    }

    /** Empty for as many as there is room for, which is also what {@code -np 0} asks. */
    private OptionalInt count(Segment segment, boolean oneOfSeveral) throws UsageException {
        boolean hydra = policy.request().hydra();
        Options own = segment.options();
        int count = own.number(Option.COUNT, 0, hydra ? own.number(Option.PER_NODE_OR_COUNT, 0, 0) : 0);
        if (count > 0) {
            return OptionalInt.of(count);
        }
        if (!oneOfSeveral || policy.strategy() == Strategy.PER_OBJECT) {
            return OptionalInt.empty();
        }
        if (hydra) {
            return OptionalInt.of(1);
        }
        throw new UsageException("each of several programs needs its own -np, and "
                + Text.quote(segment.words().get(0)) + " has none; "
                + (segment.place().isEmpty()
                        ? "after --, ':' is an ordinary argument"
                        : "a line is split at every blank, and quotes mean nothing"));
    }
}
