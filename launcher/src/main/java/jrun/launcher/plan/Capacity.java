package jrun.launcher.plan;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jrun.launcher.cli.UsageException;
import jrun.launcher.plan.allocation.Allocation;
import jrun.os.hardware.NodeFacts;
import jrun.os.hardware.Topology;
import jrun.protocol.spec.Binding;
import jrun.protocol.spec.BindingException;
import jrun.protocol.spec.OtherJobs;

/**
 * What one host can take.
 *
 * @param limit the most ranks, even in an oversubscribed job
 * @param objects how many of the policy's objects it has
 */
record Capacity(int slots, int limit, int objects, boolean limitedByGpus) {
    private record Hardware(int cpus, int ranksThatFit, int objects) {}

    /** @param facts for each node of the allocation */
    static Capacity[] of(Allocation allocation, Policy policy, List<NodeFacts> facts) throws UsageException {
        // A cluster has few kinds of node, and their lists of cores tell them apart.
        Map<List<List<String>>, Hardware> kinds = new HashMap<>();
        Capacity[] capacities = new Capacity[facts.size()];
        for (int i = 0; i < capacities.length; i++) {
            Allocation.Node node = allocation.nodes().get(i);
            if (node.slots().isPresent() && (!policy.needsTopology() || node.maxSlots() == 0)) {
                capacities[i] = new Capacity(node.slots().getAsInt(), node.maxSlots(), 1, false);
                continue;
            }
            Topology topology = facts.get(i).topology();
            List<List<String>> kind = List.of(
                    topology.cores(),
                    topology.l2Caches(),
                    topology.l3Caches(),
                    topology.numaNodes(),
                    topology.sockets());
            Hardware hardware = kinds.get(kind);
            if (hardware == null) {
                hardware = hardware(topology, policy, node.host().name());
                kinds.put(kind, hardware);
            }
            int limit = Math.min(node.maxSlots(), hardware.ranksThatFit);
            int withGpus = policy.binding().ranksWithGpus(facts.get(i), OtherJobs.NONE);
            capacities[i] = new Capacity(
                    node.slots().orElse(hardware.cpus), Math.min(limit, withGpus), hardware.objects, withGpus < limit);
        }
        return capacities;
    }

    static int cpus(NodeFacts facts, Policy policy, String host) throws UsageException {
        return hardware(facts.topology(), policy, host).cpus;
    }

    private static Hardware hardware(Topology whole, Policy policy, String host) throws UsageException {
        Binding binding = policy.binding();
        Topology usable;
        try {
            usable = binding.usable(whole);
        } catch (BindingException e) {
            throw new UsageException(host + ": " + e.getMessage());
        }
        int ranksThatFit = Integer.MAX_VALUE;
        if (policy.reservesCpus() && binding.rule() instanceof Binding.Mapped rule) {
            ranksThatFit = 0;
            for (BitSet area : usable.objects(rule.mapBy())) {
                ranksThatFit += usable.objects(rule.bindTo(), area).size() / rule.width();
            }
        }
        return new Hardware(
                usable.objects(binding.cpu()).size(),
                ranksThatFit,
                usable.objects(policy.objects()).size());
    }
}
