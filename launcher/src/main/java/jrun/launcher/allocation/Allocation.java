package jrun.launcher.allocation;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import jrun.launcher.options.Invocation;
import jrun.launcher.options.Options;
import jrun.launcher.options.Segment;
import jrun.launcher.options.UsageException;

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
     * What a pool offers to a job in it.
     *
     * @param slots for each of the hosts
     * @param thisMachine whether the pool was given no hosts, so that any number of ranks may run
     */
    public record Pool(StartMethod startMethod, List<Host> hosts, List<Integer> slots, boolean thisMachine) {}

    public static Allocation inPool(
            Pool pool, Options options, List<Segment> segments, Request request, Hostfiles files, Invocation in)
            throws UsageException {
        return new Allocator(options, request, files, in, Site.inPool(pool, options, in)).allocate(segments);
    }

    public static Allocation of(
            Options options, List<Segment> segments, Request request, Hostfiles files, Invocation in)
            throws UsageException {
        return new Allocator(options, request, files, in, Site.of(options, in)).allocate(segments);
    }
}
