package mpi.internal.comm;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import mpi.internal.Failure;
import mpi.internal.engine.Context;

/** The algebra of groups, which are arrays of process numbers. No method changes its arguments. */
public final class Groups {
    /** How two groups stand to each other. */
    public enum Likeness {
        IDENTICAL,
        /** The same members, in another order. */
        SIMILAR,
        UNEQUAL
    }

    private Groups() {}

    /** Returns UNDEFINED for a process that is no member. */
    public static int rankOf(int[] group, int process) {
        for (int rank = 0; rank < group.length; rank++) {
            if (group[rank] == process) {
                return rank;
            }
        }
        return Context.UNDEFINED;
    }

    /** Returns the ranks in the second group of some ranks of the first. */
    public static int[] translate(int[] from, int[] ranks, int[] to) {
        Map<Integer, Integer> places = new HashMap<>();
        for (int member : to) {
            places.put(member, places.size());
        }
        return Arrays.stream(ranks)
                .map(rank ->
                        rank == Context.PROC_NULL ? rank : places.getOrDefault(member(from, rank), Context.UNDEFINED))
                .toArray();
    }

    public static Likeness compare(int[] one, int[] other) {
        if (Arrays.equals(one, other)) {
            return Likeness.IDENTICAL;
        }
        return asSet(one).equals(asSet(other)) ? Likeness.SIMILAR : Likeness.UNEQUAL;
    }

    public static int[] union(int[] front, int[] rest) {
        return Context.join(front, difference(rest, front));
    }

    public static int[] intersection(int[] one, int[] other) {
        return Arrays.stream(one).filter(asSet(other)::contains).toArray();
    }

    public static int[] difference(int[] one, int[] other) {
        Set<Integer> others = asSet(other);
        return Arrays.stream(one).filter(member -> !others.contains(member)).toArray();
    }

    public static int[] including(int[] group, int[] ranks) {
        int[] chosen = new int[ranks.length];
        BitSet seen = new BitSet();
        for (int i = 0; i < ranks.length; i++) {
            chosen[i] = member(group, ranks[i]);
            if (seen.get(ranks[i])) {
                throw Failure.Kind.RANK.because("rank " + ranks[i] + " is listed twice");
            }
            seen.set(ranks[i]);
        }
        return chosen;
    }

    /** Each range is {@code {first, last, stride}}. */
    public static int[] includingRanges(int[] group, int[][] ranges) {
        // One rank more than the group has must be a repeat or out of range, and including says which.
        int[] ranks = new int[group.length + 1];
        int count = 0;
        for (int[] range : ranges) {
            if (range.length != 3 || range[2] == 0) {
                throw Failure.Kind.ARGUMENT.because(
                        Arrays.toString(range) + " is not a first rank, a last rank and a stride");
            }
            long direction = Integer.signum(range[2]);
            for (long rank = range[0]; direction * (range[1] - rank) >= 0 && count < ranks.length; rank += range[2]) {
                ranks[count++] = (int) rank;
            }
        }
        return including(group, Arrays.copyOf(ranks, count));
    }

    /** Checks a user's graph for a communicator of so many ranks, and returns how many edges it has. */
    public static int checkGraph(int[] index, int[] edges, int ranks) {
        int edgeCount = 0;
        boolean valid = index.length <= ranks;
        for (int end : index) {
            valid &= end >= edgeCount && end <= edges.length;
            edgeCount = end;
        }
        for (int i = 0; valid && i < edgeCount; i++) {
            valid = edges[i] >= 0 && edges[i] < index.length;
        }
        if (!valid) {
            throw Failure.Kind.ARGUMENT.because("a graph may have at most " + ranks
                    + " nodes, its index must rise to the number of edges, and each edge must lead to a node");
        }
        return edgeCount;
    }

    static Set<Integer> asSet(int[] group) {
        return Arrays.stream(group).boxed().collect(Collectors.toSet());
    }

    private static int member(int[] group, int rank) {
        if (rank < 0 || rank >= group.length) {
            throw Failure.Kind.RANK.because("there is no rank " + rank + " in a group of size " + group.length);
        }
        return group[rank];
    }
}
