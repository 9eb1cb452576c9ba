package jrun.launcher.pool;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import jrun.daemon.spec.JobSpec;
import jrun.daemon.spec.NodeFacts;
import jrun.launcher.allocation.Allocation;
import jrun.launcher.allocation.Host;
import jrun.launcher.allocation.StartMethod;
import jrun.launcher.start.Enlistment;
import jrun.rml.Names;

/** The hosts of a pool, and how many of their slots its jobs hold. */
final class Slots {
    private final Map<String, Node> nodes = new LinkedHashMap<>();
    private StartMethod startMethod = StartMethod.SSH;
    private boolean thisMachine;

    /** The hosts and slots to plan a job on, as a value that the planning thread can keep. */
    record Offer(Allocation.Pool pool, Map<String, NodeFacts> facts) {}

    void open(List<Enlistment> daemons, Allocation.Pool whole) {
        startMethod = whole.startMethod();
        thisMachine = whole.thisMachine();
        for (int i = 0; i < daemons.size(); i++) {
            nodes.put(
                    daemons.get(i).host().name(),
                    new Node(daemons.get(i), whole.slots().get(i)));
        }
    }

    /** Returns the hosts that were still in the pool. */
    List<String> retire(Names daemons) {
        List<String> retired = hostNames();
        nodes.values().removeIf(node -> daemons.contains(node.daemon.name()));
        retired.removeAll(nodes.keySet());
        return retired;
    }

    List<String> hostNames() {
        return new ArrayList<>(nodes.keySet());
    }

    int total() {
        return nodes.values().stream().mapToInt(node -> node.slots).sum();
    }

    int free() {
        return nodes.values().stream().mapToInt(node -> node.free).sum();
    }

    int daemonOf(String host) {
        return Objects.requireNonNull(nodes.get(host), host).daemon.name();
    }

    Offer offer(boolean onlyFree) {
        List<Host> hosts = new ArrayList<>();
        List<Integer> slots = new ArrayList<>();
        Map<String, NodeFacts> facts = new LinkedHashMap<>();
        nodes.forEach((name, node) -> {
            hosts.add(node.daemon.host());
            slots.add(onlyFree ? node.free : node.slots);
            facts.put(name, node.daemon.hello().orElseThrow().facts());
        });
        return new Offer(new Allocation.Pool(startMethod, hosts, slots, thisMachine), facts);
    }

    /** Whether all of a job's hosts are still in the pool. */
    boolean has(JobSpec spec) {
        return nodes.keySet().containsAll(spec.hosts());
    }

    /**
     * The slots that a job needs, if they are all free.
     *
     * @param mayCrowd whether more ranks than a host has slots may run there, if they have it to themselves
     * @return how many of each host, or nothing
     */
    Map<String, Integer> ifFree(JobSpec spec, boolean mayCrowd) {
        Map<String, Integer> needed = new LinkedHashMap<>();
        for (int host = 0; host < spec.hosts().size(); host++) {
            Node node = nodes.get(spec.hosts().get(host));
            int ranks = spec.ranks().ranksOn(host).length;
            if (node == null || (mayCrowd ? Math.min(ranks, node.slots) : ranks) > node.free) {
                return Map.of();
            }
            needed.put(spec.hosts().get(host), Math.min(ranks, node.slots));
        }
        return needed;
    }

    void take(Map<String, Integer> needed) {
        adjust(needed, -1);
    }

    void giveBack(Map<String, Integer> taken) {
        adjust(taken, 1);
    }

    private void adjust(Map<String, Integer> counts, int sign) {
        counts.forEach((host, count) -> {
            Node node = nodes.get(host);
            if (node != null) {
                node.free += sign * count;
            }
        });
    }

    private static final class Node {
        private final Enlistment daemon;
        private final int slots;
        private int free;

        Node(Enlistment daemon, int slots) {
            this.daemon = daemon;
            this.slots = slots;
            this.free = slots;
        }
    }
}
