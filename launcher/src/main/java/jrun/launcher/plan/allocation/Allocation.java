package jrun.launcher.plan.allocation;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import jrun.start.Host;
import jrun.start.StartMethod;

/**
 * The hosts that a job may use, and how to reach them.
 *
 * @param offers for each program
 * @param rankfileHosts for each rank of the rankfile, if there is one, an index into the nodes
 */
public record Allocation(
        StartMethod startMethod,
        List<Node> nodes,
        List<Offer> offers,
        List<Integer> rankfileHosts,
        List<String> warnings) {

    /**
     * A host, and what it can take in all.
     *
     * @param slots empty for as many as it has cores
     * @param maxSlots what not even an oversubscribed job may exceed
     * @param hetGroup its component of a heterogeneous Slurm job
     */
    public record Node(Host host, OptionalInt slots, int maxSlots, OptionalInt hetGroup) {}

    /**
     * What the placement policy asks of the allocation.
     *
     * @param hydra whether Hydra's rules hold
     * @param noLocal whether to leave out the launcher's host
     * @param sequenceFile a hostfile that the policy names
     */
    public record Request(boolean hydra, boolean noLocal, Optional<String> sequenceFile, Optional<Rankfile> rankfile) {}

    /**
     * What a cluster offers to the jobs on it, which only in a pool are more than one.
     *
     * @param slots for each of the hosts
     * @param thisMachine whether the pool was given no hosts, so that any number of ranks may run
     */
    public record Pool(StartMethod startMethod, List<Host> hosts, List<Integer> slots, boolean thisMachine) {
        public Pool withSlots(List<Integer> fewer) {
            return new Pool(startMethod, hosts, fewer, thisMachine);
        }
    }
}
