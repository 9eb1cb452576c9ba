package jrun.protocol.spec;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import jrun.os.hardware.Gpu;
import jrun.os.hardware.Level;
import jrun.os.hardware.NodeFacts;
import jrun.os.hardware.Topology;

/**
 * How ranks are tied to CPUs and GPUs. It is a rule, not a list: each daemon applies it to its own node.
 *
 * @param cpu what counts as one CPU: a core or a hardware thread
 * @param cpuSet the only CPUs to use, by logical number
 * @param report whether to say where each rank went
 */
public record Binding(Rule rule, Level cpu, Optional<String> cpuSet, Optional<GpuRule> gpus, boolean report) {
    public static final Binding NONE =
            new Binding(new Unbound(), Level.CORE, Optional.empty(), Optional.empty(), false);

    /** What one rank gets. It has no threads if it is not bound. */
    public record Assignment(BitSet threads, List<Gpu> gpus) {}

    public sealed interface Rule {}

    /** A rank may run on any CPU of the set. */
    public record Unbound() implements Rule {}

    /** A rankfile's. Its lines are in the order of their ranks. */
    public record Listed(List<Line> lines) implements Rule {
        Line of(int rank) {
            return lines.get(
                    Collections.binarySearch(lines, new Line(rank, "", ""), Comparator.comparingInt(Line::rank)));
        }
    }

    /**
     * One line of a rankfile.
     *
     * @param slots a {@link SlotList}, or empty for none
     * @param at its file and number
     */
    public record Line(int rank, String slots, String at) {}

    /**
     * Ranks go to the {@code mapBy} objects in turn, and are bound to the {@code width} least used {@code bindTo}
     * objects there.
     *
     * @param ranksPerTurn how many ranks an object takes before the next one's turn
     * @param rankBy the objects over which the ranks' numbers are then dealt, or by which they rise if those are CPUs
     * @param overload whether an object may have more ranks than CPUs
     */
    public record Mapped(
            Level mapBy, int ranksPerTurn, Level bindTo, int width, Optional<Level> rankBy, boolean overload)
            implements Rule {}

    public boolean binds() {
        return !(rule instanceof Unbound) || cpuSet.isPresent();
    }

    /** Without what concerns only other ranks. */
    Binding forRanks(List<Integer> ranks) {
        return rule instanceof Listed listed
                ? new Binding(new Listed(ranks.stream().map(listed::of).toList()), cpu, cpuSet, gpus, report)
                : this;
    }

    /** The part of a node that is in the CPU set. */
    public Topology usable(Topology node) throws BindingException {
        if (cpuSet.isEmpty()) {
            return node;
        }
        return node.restrictedTo(SlotList.parse(cpuSet.get()).threads(node, cpu, "--cpu-set"));
    }

    /** How many ranks can be bound on a node. */
    public int mostRanks(Topology node) {
        return rule instanceof Mapped mapped && !mapped.overload
                ? fitting(mapped, node, OtherJobs.NONE)
                : Integer.MAX_VALUE;
    }

    /** How many ranks fit on a node before jrun would choose for one a core that another job has. */
    public int unsharedRanks(Topology node, OtherJobs others) {
        return rule instanceof Mapped mapped && !others.cpus().isEmpty()
                ? fitting(mapped, node, others)
                : Integer.MAX_VALUE;
    }

    private int fitting(Mapped mapped, Topology node, OtherJobs others) {
        try {
            return new Binder(mapped, cpu, usable(node), node, others).unsharedRanks();
        } catch (BindingException noSuchCpus) {
            return 0;
        }
    }

    /** How many ranks can have GPUs on a node that no other job has. */
    public int ranksWithGpus(NodeFacts node, OtherJobs others) {
        return gpus.isEmpty() ? Integer.MAX_VALUE : gpus.get().mostRanks(node.gpus(), others);
    }

    /** For each of a node's ranks. */
    public List<Assignment> assign(NodeFacts node, int[] ranks, OtherJobs others) throws BindingException {
        List<List<Gpu>> shares = gpus.isEmpty()
                ? Collections.nCopies(ranks.length, List.of())
                : gpus.get().divide(node.gpus(), ranks.length, others);
        List<BitSet> near = new ArrayList<>();
        for (List<Gpu> share : shares) {
            BitSet threads = new BitSet();
            share.forEach(gpu -> threads.or(gpu.nearThreads()));
            near.add(threads);
        }
        List<BitSet> bound = bind(node.topology(), ranks, near, others);
        return IntStream.range(0, ranks.length)
                .mapToObj(i -> new Assignment(bound.get(i), shares.get(i)))
                .toList();
    }

    private List<BitSet> bind(Topology node, int[] ranks, List<BitSet> near, OtherJobs others) throws BindingException {
        Topology usable = usable(node);
        if (rule instanceof Mapped mapped) {
            return new Binder(mapped, cpu, usable, node, others).bind(near);
        }
        BitSet wholeSet = cpuSet.isPresent() ? usable.objects(Level.NODE).get(0) : new BitSet();
        List<BitSet> bound = new ArrayList<>();
        for (int rank : ranks) {
            if (rule instanceof Listed listed && !listed.of(rank).slots.isEmpty()) {
                bound.add(SlotList.parse(listed.of(rank).slots)
                        .threads(usable, cpu, "the rankfile at " + listed.of(rank).at));
            } else {
                bound.add(wholeSet);
            }
        }
        return bound;
    }
}
