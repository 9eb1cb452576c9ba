package jrun.os.hardware;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * The part of a node's processors that a job may use. Each object is the list of its allowed hardware threads, by the
 * kernel's numbers. An object's position is its logical number, which is what users write: neighbours are adjacent,
 * and there are no holes.
 */
public record Topology(
        List<String> cores,
        List<String> l2Caches,
        List<String> l3Caches,
        List<String> numaNodes,
        List<String> sockets) {

    /** The least that any node has. */
    static final Topology ONE_CORE = new Topology(List.of("0"), List.of("0"), List.of("0"), List.of("0"), List.of("0"));

    /** The hardware threads of each object of this kind. */
    public List<BitSet> objects(Level level) {
        return switch (level) {
            case HWTHREAD -> threads();
            case CORE -> parse(cores);
            case L2CACHE -> parse(l2Caches);
            case L3CACHE -> parse(l3Caches);
            case NUMA -> parse(numaNodes);
            case SOCKET -> parse(sockets);
            case NODE -> List.of(Ranges.parse(String.join(",", sockets)));
        };
    }

    /** The objects of this kind that have any of these threads. */
    public List<BitSet> objects(Level level, BitSet within) {
        List<BitSet> objects = new ArrayList<>(objects(level));
        objects.removeIf(object -> !object.intersects(within));
        return objects;
    }

    /** What is left when only these threads may be used. */
    public Topology restrictedTo(BitSet threads) {
        return new Topology(
                restrict(cores, threads),
                restrict(l2Caches, threads),
                restrict(l3Caches, threads),
                restrict(numaNodes, threads),
                restrict(sockets, threads));
    }

    /** Where these threads are, in logical numbers: {@code socket 0, cores 2-3, CPUs 2-3,10-11}. */
    public String describe(BitSet threads) {
        return counted("socket", touched(Level.SOCKET, threads)) + ", " + counted("core", touched(Level.CORE, threads))
                + ", " + counted("CPU", threads);
    }

    /** The logical numbers of the objects of this kind that have any of these threads. */
    public BitSet touched(Level level, BitSet threads) {
        List<BitSet> objects = objects(level);
        BitSet numbers = new BitSet();
        for (int i = 0; i < objects.size(); i++) {
            numbers.set(i, objects.get(i).intersects(threads));
        }
        return numbers;
    }

    private static String counted(String noun, BitSet numbers) {
        return noun + (numbers.cardinality() == 1 ? " " : "s ") + Ranges.format(numbers);
    }

    private List<BitSet> threads() {
        List<BitSet> threads = new ArrayList<>();
        for (BitSet core : parse(cores)) {
            for (int cpu = core.nextSetBit(0); cpu >= 0; cpu = core.nextSetBit(cpu + 1)) {
                BitSet thread = new BitSet();
                thread.set(cpu);
                threads.add(thread);
            }
        }
        return threads;
    }

    private static List<BitSet> parse(List<String> objects) {
        return objects.stream().map(Ranges::parse).toList();
    }

    private static List<String> restrict(List<String> objects, BitSet threads) {
        List<String> left = new ArrayList<>();
        for (BitSet object : parse(objects)) {
            object.and(threads);
            if (!object.isEmpty()) {
                left.add(Ranges.format(object));
            }
        }
        return left;
    }
}
