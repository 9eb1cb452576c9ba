package jrun.launcher.plan;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jrun.launcher.cli.UsageException;
import jrun.launcher.plan.allocation.Allocation;
import jrun.os.hardware.Topology;
import jrun.protocol.spec.Binding;
import jrun.protocol.spec.BindingException;

/**
 * What one host can take.
 *
 * @param limit the most ranks, even in an oversubscribed job
 * @param objects how many of the policy's objects it has
 */
record Capacity(int slots, int limit, int objects) {
    private record Hardware(int cpus, int ranksThatFit, int objects) {}

    /** @param topologies for each node of the allocation */
    static Capacity[] of(Allocation allocation, Policy policy, List<Topology> topologies) throws UsageException {
        // A cluster has few kinds of node, and their lists of cores tell them apart.
        Map<List<List<String>>, Hardware> kinds = new HashMap<>();
        Capacity[] capacities = new Capacity[topologies.size()];
        for (int i = 0; i < capacities.length; i++) {
            Allocation.Node node = allocation.nodes().get(i);
            if (node.slots().isPresent() && (!policy.needsTopology() || node.maxSlots() == 0)) {
                capacities[i] = new Capacity(node.slots().getAsInt(), node.maxSlots(), 1);
                continue;
            }
            Topology topology = topologies.get(i);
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
            capacities[i] = new Capacity(node.slots().orElse(hardware.cpus), limit, hardware.objects);
        }
        return capacities;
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
