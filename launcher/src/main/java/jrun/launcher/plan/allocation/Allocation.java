package jrun.launcher.plan.allocation;

import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jrun.launcher.cli.HostNames;
import jrun.launcher.cli.UsageException;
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

    /** What is left when the hosts with these names are lost. They keep their indices, but can take no rank. */
    public Allocation without(Set<String> lost) throws UsageException {
        IntPredicate isLeft = node -> !lost.contains(nodes.get(node).host.name());
        IdentityHashMap<Offer, Offer> rests = new IdentityHashMap<>();
        for (Offer offer : offers) {
            if (rests.computeIfAbsent(offer, whole -> whole.on(isLeft)).shares().isEmpty()) {
                throw new UsageException("no host of " + offer.source() + " is left");
            }
        }
        return new Allocation(
                startMethod,
                nodes.stream()
                        .map(node -> lost.contains(node.host.name())
                                ? new Node(node.host, OptionalInt.of(0), 0, node.hetGroup)
                                : node)
                        .toList(),
                offers.stream().map(rests::get).toList(),
                rankfileHosts,
                warnings);
    }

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
     * @param source what messages call it
     */
    public record Pool(
            StartMethod startMethod, List<Host> hosts, List<Integer> slots, boolean thisMachine, String source) {
        public Pool(StartMethod startMethod, List<Host> hosts, List<Integer> slots, boolean thisMachine) {
            this(startMethod, hosts, slots, thisMachine, "the pool");
        }

        public Pool withSlots(List<Integer> fewer) {
            return new Pool(startMethod, hosts, fewer, thisMachine, source);
        }

        public Pool inOrderOfNames(String otherSource) {
            List<Integer> order = IntStream.range(0, hosts.size())
                    .boxed()
                    .sorted(Comparator.comparing(host -> hosts.get(host).name(), HostNames::compare))
                    .toList();
            return new Pool(
                    startMethod,
                    order.stream().map(hosts::get).toList(),
                    order.stream().map(slots::get).toList(),
                    thisMachine,
                    otherSource);
        }

        /** With these hosts too, which a job may then name, though they have no slots. */
        public Pool withEmptyHosts(List<Host> more) {
            return new Pool(
                    startMethod,
                    Stream.concat(hosts.stream(), more.stream()).toList(),
                    Stream.concat(slots.stream(), more.stream().map(host -> 0)).toList(),
                    thisMachine,
                    source);
        }
    }
}
