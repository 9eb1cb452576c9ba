package jrun.launcher.placement;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import jrun.daemon.spec.JobSpec;
import jrun.daemon.spec.NodeFacts;
import jrun.daemon.spec.Program;
import jrun.daemon.spec.Ranges;
import jrun.daemon.spec.RankMap;
import jrun.daemon.spec.Topology;
import jrun.launcher.allocation.Allocation;
import jrun.launcher.allocation.Offer;
import jrun.launcher.allocation.StartMethod;
import jrun.launcher.options.Command;
import jrun.launcher.options.Invocation;
import jrun.launcher.options.Option;
import jrun.launcher.options.Options;
import jrun.launcher.options.Segment;
import jrun.launcher.options.Text;
import jrun.launcher.options.UsageException;
import jrun.launcher.options.Value;
import jrun.launcher.placement.Policy.Strategy;

/** Plans a job in two steps: which hosts need daemons, and then, with what those report, everything else. */
final class JobPlanner {
    private final Options options;
    private final Invocation in;
    private final Policy policy;
    private final Allocation allocation;
    private final Cargo cargo;
    private final Programs programs;
    private final List<OptionalInt> counts = new ArrayList<>();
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
        this.cargo = new Cargo(allocation.nodes().size() > 1
                || !allocation.nodes().get(0).host().local());
        this.programs = new Programs(run, in, cargo);
        cargo.addPreloaded(options, in.directory());
        this.lineBuffered = options.isOn(Option.LINE_BUFFERED, true);
        this.interactive = options.isOn(Option.LINE_BUFFERED, in.stdoutIsTerminal());
    }

    List<String> warnings() {
        return programs.warnings();
    }

    /** Whether the layout depends on the hosts' hardware. */
    boolean needsFacts() {
        for (Allocation.Node node : allocation.nodes()) {
            if (node.slots().isEmpty() && policy.strategy() != Strategy.SEQUENCE) {
                return true;
            }
        }
        return policy.needsTopology();
    }

    /** The nodes that get ranks, or may. Refuses what can be refused without their facts. */
    List<Integer> nodesToStart() throws UsageException {
        List<Topology> least = Collections.nCopies(allocation.nodes().size(), Topology.ONE_CORE);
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
        boolean[] offered = new boolean[allocation.nodes().size()];
        for (Offer offer : allocation.offers()) {
            for (Offer.Share share : offer.shares()) {
                offered[share.host()] |= share.slots().orElse(1) > 0;
            }
        }
        List<Integer> nodes = new ArrayList<>();
        for (int node = 0; node < offered.length; node++) {
            if (offered[node]) {
                nodes.add(node);
            }
        }
        return nodes;
    }

    /** For each node of the allocation; one that was not started counts as having one core. */
    static List<Topology> topologies(Allocation allocation, List<Integer> started, List<NodeFacts> facts) {
        List<Topology> topologies =
                new ArrayList<>(Collections.nCopies(allocation.nodes().size(), Topology.ONE_CORE));
        for (int i = 0; i < started.size(); i++) {
            topologies.set(started.get(i), facts.get(i).topology());
        }
        return topologies;
    }

    /** @param facts for each of the {@code started} nodes */
    JobSpec jobSpec(List<Integer> started, List<NodeFacts> facts) throws UsageException {
        List<Topology> topologies = topologies(allocation, started, facts);
        int[] position = new int[topologies.size()];
        List<String> names = new ArrayList<>();
        for (int i = 0; i < started.size(); i++) {
            position[started.get(i)] = i;
            names.add(allocation.nodes().get(started.get(i)).host().name());
        }
        Layout layout = layout(topologies);
        int[] hostOfRank = new int[layout.size()];
        for (int rank = 0; rank < hostOfRank.length; rank++) {
            hostOfRank[rank] = position[layout.hostOf(rank)];
        }
        return new JobSpec(
                List.copyOf(names),
                RankMap.of(hostOfRank),
                programs.list(),
                layout.programSizes(),
                slots(layout, started, facts),
                policy.binding(),
                in.environment(),
                streams(layout.size()),
                cargo.shipments(),
                cargo.stamps(),
                options.isOn(Option.FINALIZE_OPTIONAL),
                debug(layout, started));
    }

    /** The name of each rank's host, which need not be one of the {@code started}. */
    List<String> hostsOfRanks(List<Integer> started, List<NodeFacts> facts) throws UsageException {
        Layout layout = layout(topologies(allocation, started, facts));
        List<String> hosts = new ArrayList<>();
        for (int rank = 0; rank < layout.size(); rank++) {
            hosts.add(allocation.nodes().get(layout.hostOf(rank)).host().name());
        }
        return hosts;
    }

    private Optional<JobSpec.Debug> debug(Layout layout, List<Integer> started) throws UsageException {
        Optional<String> ranks = debugRanks(layout);
        if (ranks.isEmpty()) {
            return Optional.empty();
        }
        List<String> logins = started.stream()
                .map(node -> allocation.nodes().get(node).host().login())
                .toList();
        return Optional.of(new JobSpec.Debug(ranks.get(), logins));
    }

    private Layout layout(List<Topology> topologies) throws UsageException {
        Layout layout = new Mapper(allocation, policy, Capacity.of(allocation, policy, topologies)).map(counts);
        streams(layout.size());
        debugRanks(layout);
        return layout;
    }

    private List<Integer> nodesWithRanks(Layout layout) {
        List<Integer> nodes = new ArrayList<>();
        for (int node = 0; node < allocation.nodes().size(); node++) {
            if (layout.ranksOn(node) > 0) {
                nodes.add(node);
            }
        }
        return nodes;
    }

    private JobSpec.Slots slots(Layout layout, List<Integer> started, List<NodeFacts> facts) {
        long total = 0;
        for (int node = 0; node < allocation.nodes().size(); node++) {
            total += layout.slotsOn(node);
        }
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
        return new JobSpec.Slots(
                (int) Math.min(total, Integer.MAX_VALUE), List.copyOf(perHost), List.copyOf(oversubscribed));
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

    private Optional<String> debugRanks(Layout layout) throws UsageException {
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
        long total = 0;
        for (OptionalInt count : counts) {
            total += count.orElse(Mapper.MAX_RANKS);
        }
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
