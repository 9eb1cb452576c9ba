package jrun.launcher.runtime;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import jrun.launcher.cluster.DaemonStatus;
import jrun.launcher.plan.Resources;
import jrun.launcher.plan.allocation.Allocation;
import jrun.os.hardware.NodeFacts;
import jrun.os.hardware.Ranges;
import jrun.os.hardware.Topology;
import jrun.protocol.Launch;
import jrun.protocol.spec.Binding;
import jrun.protocol.spec.BindingException;
import jrun.protocol.spec.JobSpec;
import jrun.protocol.spec.OtherJobs;
import jrun.rml.Names;
import jrun.start.Host;
import org.jspecify.annotations.Nullable;

/** The hosts of a cluster, and the slots and cores that running jobs hold on each. */
final class Ledger {
    private final Map<String, Node> nodes = new LinkedHashMap<>();
    private final Allocation.Pool pool;
    private Resources whole;
    private long version;

    private record Node(DaemonStatus daemon, NodeFacts facts, int slots, Map<SubmittedJob, Claim> claims) {
        int free() {
            int free = slots;
            for (Claim claim : claims.values()) {
                free -= Math.min(claim.ranks.length, slots);
            }
            return free;
        }

        OtherJobs otherJobs() {
            int ranks = 0;
            List<String> cpus = new ArrayList<>();
            for (Claim claim : claims.values()) {
                ranks += claim.ranks.length;
                cpus.addAll(claim.cpus(facts.topology()));
            }
            return new OtherJobs(ranks, cpus);
        }

        /** How many more ranks, bound like this, can have cores that no job has. */
        int unsharedRanks(Binding binding) {
            return binding.binds() ? binding.unsharedRanks(facts.topology(), otherJobs()) : Integer.MAX_VALUE;
        }
    }

    /** One job's ranks on one host. Their CPUs are worked out as its daemon does, once a second job needs to know. */
    private static final class Claim {
        private final Binding binding;
        private final int[] ranks;
        private final OtherJobs before;
        private @Nullable List<String> cpus;

        Claim(Binding binding, int[] ranks, OtherJobs before) {
            this.binding = binding;
            this.ranks = ranks;
            this.before = before;
        }

        List<String> cpus(Topology topology) {
            if (cpus == null) {
                try {
                    cpus = binding.bind(topology, ranks, before).stream()
                            .filter(threads -> !threads.isEmpty())
                            .map(Ranges::format)
                            .toList();
                } catch (BindingException itsDaemonRefusesItToo) {
                    cpus = List.of();
                }
            }
            return cpus;
        }
    }

    /** @param daemons for each of the pool's hosts */
    Ledger(Allocation.Pool pool, List<DaemonStatus> daemons) {
        this.pool = pool;
        for (int i = 0; i < daemons.size(); i++) {
            DaemonStatus daemon = daemons.get(i);
            nodes.put(
                    daemon.host().name(),
                    new Node(
                            daemon,
                            daemon.hello().orElseThrow().facts(),
                            pool.slots().get(i),
                            new LinkedHashMap<>()));
        }
        this.whole = offer(pool.slots(), true);
    }

    /** It changes whenever anything else here does. */
    long version() {
        return version;
    }

    Resources whole() {
        return whole;
    }

    List<DaemonStatus> daemons() {
        return nodes.values().stream().map(Node::daemon).toList();
    }

    /** Returns the hosts that were still there. */
    List<String> retire(Names daemons) {
        List<String> retired = new ArrayList<>(nodes.keySet());
        nodes.values().removeIf(node -> daemons.contains(node.daemon.name()));
        retired.removeAll(nodes.keySet());
        whole = offer(nodes.values().stream().map(Node::slots).toList(), true);
        version++;
        return retired;
    }

    boolean hasHostsOf(JobSpec spec) {
        return nodes.keySet().containsAll(spec.hosts());
    }

    /** @param mayCrowd whether more ranks than a host has slots may run there, if they have it to themselves */
    boolean hasRoomFor(JobSpec spec, boolean mayCrowd) {
        for (int host = 0; host < spec.hosts().size(); host++) {
            Node node = nodes.get(spec.hosts().get(host));
            int ranks = spec.ranks().ranksOn(host).length;
            if (node == null || (mayCrowd ? Math.min(ranks, node.slots) : ranks) > node.free()) {
                return false;
            }
        }
        return true;
    }

    /** How many of the job's ranks would be bound to a core of another job. */
    int sharingRanks(JobSpec spec) {
        int sharing = 0;
        for (int host = 0; host < spec.hosts().size(); host++) {
            sharing += Math.max(
                    0, spec.ranks().ranksOn(host).length - node(spec, host).unsharedRanks(spec.binding()));
        }
        return sharing;
    }

    /** The free slots on which a job like this can be bound. */
    Offers offersFor(JobSpec spec) {
        List<Integer> free = new ArrayList<>();
        List<Integer> unshared = new ArrayList<>();
        for (Node node : nodes.values()) {
            int usable = Math.min(node.free(), spec.binding().mostRanks(node.facts.topology()));
            free.add(usable);
            unshared.add(Math.min(usable, node.unsharedRanks(spec.binding())));
        }
        return new Offers(offer(free, false), unshared);
    }

    /** For each of the job's hosts, as in {@link Launch}. */
    List<Integer> daemonsOf(JobSpec spec) {
        return IntStream.range(0, spec.hosts().size())
                .mapToObj(host -> spec.ranks().ranksOn(host).length > 0
                        ? node(spec, host).daemon.name()
                        : Launch.UNUSED)
                .toList();
    }

    /** Returns what other jobs hold, by the name of each host that this one has to share. */
    Map<String, OtherJobs> take(SubmittedJob job, JobSpec spec) {
        Map<String, OtherJobs> shared = new LinkedHashMap<>();
        for (int host = 0; host < spec.hosts().size(); host++) {
            int[] ranks = spec.ranks().ranksOn(host);
            if (ranks.length > 0) {
                Node node = node(spec, host);
                OtherJobs others = node.otherJobs();
                node.claims.put(job, new Claim(spec.binding(), ranks, others));
                if (others.ranks() > 0) {
                    shared.put(spec.hosts().get(host), others);
                }
            }
        }
        version++;
        return shared;
    }

    void giveBack(SubmittedJob job) {
        for (Node node : nodes.values()) {
            version += node.claims.remove(job) == null ? 0 : 1;
        }
    }

    private Node node(JobSpec spec, int host) {
        return Objects.requireNonNull(nodes.get(spec.hosts().get(host)));
    }

    private Resources offer(List<Integer> slots, boolean all) {
        List<Host> hosts = new ArrayList<>();
        Map<String, NodeFacts> facts = new HashMap<>();
        for (Node node : nodes.values()) {
            hosts.add(node.daemon.host());
            facts.put(node.daemon.host().name(), node.facts);
        }
        return new Resources(new Allocation.Pool(pool.startMethod(), hosts, slots, pool.thisMachine()), facts, all);
    }
}
