package jrun.launcher.runtime;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import jrun.launcher.cluster.DaemonStatus;
import jrun.launcher.plan.Occupancy;
import jrun.launcher.plan.Resources;
import jrun.launcher.plan.allocation.Allocation;
import jrun.os.hardware.NodeFacts;
import jrun.os.hardware.Ranges;
import jrun.protocol.spec.Binding;
import jrun.protocol.spec.BindingException;
import jrun.protocol.spec.HostSpec;
import jrun.protocol.spec.JobSpec;
import jrun.protocol.spec.OtherJobs;
import jrun.rml.Names;
import jrun.start.Host;
import org.jspecify.annotations.Nullable;

/** The hosts of a cluster, and the slots, cores and GPUs that jobs hold on each. Only spawns see the reserve. */
final class Ledger {
    private final Map<String, Node> nodes = new LinkedHashMap<>();
    private final Map<String, Node> reserve = new LinkedHashMap<>();
    private final Allocation.Pool pool;
    private Resources whole;
    private long version;

    /** What slots are given to. */
    sealed interface Holder permits SubmittedJob, Spawn {}

    private record Node(DaemonStatus daemon, NodeFacts facts, int slots, Map<Holder, Claim> claims) {
        int free() {
            int free = slots;
            for (Claim claim : claims.values()) {
                free -= Math.min(claim.host.ranks().size(), slots);
            }
            return free;
        }

        int ranks() {
            int ranks = 0;
            for (Claim claim : claims.values()) {
                ranks += claim.host.ranks().size();
            }
            return ranks;
        }

        OtherJobs otherJobs() {
            List<String> cpus = new ArrayList<>();
            List<String> gpus = new ArrayList<>();
            for (Claim claim : claims.values()) {
                for (Binding.Assignment rank : claim.assignments(facts)) {
                    if (!rank.threads().isEmpty()) {
                        cpus.add(Ranges.format(rank.threads()));
                    }
                    rank.gpus().forEach(gpu -> gpus.add(gpu.id()));
                }
            }
            return new OtherJobs(ranks(), cpus, gpus);
        }

        int ranksWithGpus(Binding binding) {
            return binding.gpus().isPresent() ? binding.ranksWithGpus(facts, otherJobs()) : Integer.MAX_VALUE;
        }

        /** How many more ranks, bound like this, can have cores that no job has. */
        int unsharedRanks(Binding binding) {
            return binding.binds() ? binding.unsharedRanks(facts.topology(), otherJobs()) : Integer.MAX_VALUE;
        }
    }

    /** One job's ranks on one host. What they get is worked out as its daemon does, once a second job needs to know. */
    private static final class Claim {
        private final HostSpec host;
        private @Nullable List<Binding.Assignment> assignments;

        Claim(HostSpec host) {
            this.host = host;
        }

        List<Binding.Assignment> assignments(NodeFacts facts) {
            if (assignments == null) {
                try {
                    assignments = host.binding().assign(facts, host.rankArray(), host.otherJobs());
                } catch (BindingException itsDaemonRefusesItToo) {
                    assignments = List.of();
                }
            }
            return assignments;
        }
    }

    /** @param daemons one for each of the hosts, started or not */
    Ledger(Resources all, List<DaemonStatus> daemons) {
        this.pool = all.pool();
        this.whole = all;
        daemons.forEach(daemon -> reserve.put(daemon.host().name(), emptyNode(daemon, all, 0)));
        admit(all);
    }

    /**
     * Takes in the hosts of the reserve whose daemons have come up, and returns those whose daemons have failed, which
     * it forgets.
     *
     * @param all with what is now known of the hosts
     */
    List<DaemonStatus> admit(Resources all) {
        List<DaemonStatus> failed = new ArrayList<>();
        for (int host = 0; host < all.pool().hosts().size(); host++) {
            String name = all.pool().hosts().get(host).name();
            Node guessed = reserve.remove(name);
            if (guessed != null && guessed.daemon.hasFailed()) {
                failed.add(guessed.daemon);
            } else if (guessed != null) {
                (guessed.daemon.isUp() ? nodes : reserve)
                        .put(
                                name,
                                emptyNode(
                                        guessed.daemon, all, all.pool().slots().get(host)));
            }
        }
        onHostsChanged();
        return failed;
    }

    private static Node emptyNode(DaemonStatus daemon, Resources all, int slots) {
        return new Node(
                daemon, Objects.requireNonNull(all.facts().get(daemon.host().name())), slots, new LinkedHashMap<>());
    }

    /** For a host that has come in the place of a lost one. */
    void add(DaemonStatus daemon, NodeFacts facts, int slots) {
        nodes.put(daemon.host().name(), new Node(daemon, facts, slots, new LinkedHashMap<>()));
        onHostsChanged();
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
        reserve.values().removeIf(node -> daemons.contains(node.daemon.name()));
        retired.removeAll(nodes.keySet());
        onHostsChanged();
        return retired;
    }

    boolean hasHosts(List<String> hosts) {
        return nodes.keySet().containsAll(hosts);
    }

    /** The daemons that have yet to be started for these hosts. */
    List<DaemonStatus> inReserve(List<String> hosts) {
        return hosts.stream()
                .map(reserve::get)
                .filter(Objects::nonNull)
                .map(Node::daemon)
                .toList();
    }

    Occupancy occupancy() {
        List<Node> all = new ArrayList<>(nodes.values());
        all.addAll(reserve.values());
        return new Occupancy(
                offer(all, all.stream().map(Node::slots).toList(), true),
                all.stream().map(Node::ranks).toList());
    }

    /** The indices of the job's hosts on which its ranks and those already there are too many to spin. */
    List<Integer> crowdedBy(JobSpec spec) {
        return IntStream.range(0, spec.hosts().size())
                .filter(host -> {
                    int ranks = spec.ranks().ranksOn(host).length;
                    return ranks > 0
                            && ranks + node(spec, host).ranks()
                                    > Math.min(
                                            node(spec, host).slots,
                                            node(spec, host).facts.processors());
                })
                .boxed()
                .toList();
    }

    /** @param mayCrowd whether more ranks than a host has slots may run there, if they have it to themselves */
    boolean hasRoomFor(JobSpec spec, boolean mayCrowd) {
        for (Map.Entry<Integer, List<Integer>> host : spec.ranks().byHost().entrySet()) {
            Node node = nodes.get(spec.hosts().get(host.getKey()));
            int ranks = host.getValue().size();
            if (node == null
                    || ranks > node.ranksWithGpus(spec.binding())
                    || (mayCrowd ? Math.min(ranks, node.slots) : ranks) > node.free()) {
                return false;
            }
        }
        return true;
    }

    /** How many of the job's ranks would be bound to a core of another job. */
    int sharingRanks(JobSpec spec) {
        int sharing = 0;
        for (Map.Entry<Integer, List<Integer>> host : spec.ranks().byHost().entrySet()) {
            sharing += Math.max(
                    0, host.getValue().size() - node(spec, host.getKey()).unsharedRanks(spec.binding()));
        }
        return sharing;
    }

    /** The free slots on which a job like this can be bound. */
    Offers offersFor(JobSpec spec) {
        List<Integer> free = new ArrayList<>();
        List<Integer> unshared = new ArrayList<>();
        for (Node node : nodes.values()) {
            int most = Math.min(spec.binding().mostRanks(node.facts.topology()), node.ranksWithGpus(spec.binding()));
            int usable = Math.min(Math.max(0, node.free()), most);
            free.add(usable);
            unshared.add(Math.min(usable, node.unsharedRanks(spec.binding())));
        }
        return new Offers(offer(nodes.values(), free, false), unshared);
    }

    /** Returns what each of the job's daemons is to be told. */
    Map<Integer, HostSpec> take(Holder job, JobSpec spec) {
        Map<String, OtherJobs> others = new HashMap<>();
        spec.ranks()
                .byHost()
                .keySet()
                .forEach(host ->
                        others.put(spec.hosts().get(host), node(spec, host).otherJobs()));
        Map<Integer, HostSpec> hosts = new LinkedHashMap<>();
        for (HostSpec host : spec.byHost(others)) {
            Node node = Objects.requireNonNull(nodes.get(host.name()));
            node.claims.put(job, new Claim(host));
            hosts.put(node.daemon.name(), host);
        }
        version++;
        return hosts;
    }

    void giveBack(Holder job) {
        for (Node node : nodes.values()) {
            version += node.claims.remove(job) == null ? 0 : 1;
        }
    }

    private Node node(JobSpec spec, int host) {
        return Objects.requireNonNull(nodes.get(spec.hosts().get(host)));
    }

    private void onHostsChanged() {
        whole = offer(nodes.values(), nodes.values().stream().map(Node::slots).toList(), true);
        version++;
    }

    private Resources offer(Collection<Node> offered, List<Integer> slots, boolean all) {
        List<Host> hosts = new ArrayList<>();
        Map<String, NodeFacts> facts = new HashMap<>();
        for (Node node : offered) {
            hosts.add(node.daemon.host());
            facts.put(node.daemon.host().name(), node.facts);
        }
        return new Resources(new Allocation.Pool(pool.startMethod(), hosts, slots, pool.thisMachine()), facts, all);
    }
}
