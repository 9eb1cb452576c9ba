package mpi;

import java.util.Arrays;
import mpi.internal.comm.Groups;
import org.jspecify.annotations.Nullable;

/** Checks and builds graph topologies. */
final class Graphs {
    private Graphs() {}

    static GraphParms whole(int[] index, int[] edges, Comm comm) {
        int edgeCount = comm.attempt(() -> Groups.checkGraph(index, edges, comm.getSize()));
        return new GraphParms(index.clone(), Arrays.copyOf(edges, edgeCount));
    }

    static DistGraphNeighbors adjacent(
            int[] sources, int @Nullable [] sourceWeights, int[] targets, int @Nullable [] targetWeights, Comm comm) {
        return new DistGraphNeighbors(
                ranks(sources, sources.length, comm),
                weights(sourceWeights, sources.length, comm),
                ranks(targets, targets.length, comm),
                weights(targetWeights, targets.length, comm),
                sourceWeights != null || targetWeights != null);
    }

    /** Sends each edge to the ranks at its two ends. Collective. */
    static DistGraphNeighbors distribute(
            int[] sources, int[] degrees, int[] targets, int @Nullable [] weights, Comm comm) {
        int[] nodes = ranks(sources, sources.length, comm);
        comm.arguments.array(degrees, nodes.length, "degrees");
        long edgeCount = 0;
        for (int i = 0; i < nodes.length; i++) {
            edgeCount += comm.arguments.count(degrees[i]);
        }
        int[] to = ranks(targets, (int) Math.min(edgeCount, Integer.MAX_VALUE), comm);
        int[] from = new int[to.length];
        for (int i = 0, edge = 0; i < nodes.length; edge += degrees[i++]) {
            Arrays.fill(from, edge, edge + degrees[i], nodes[i]);
        }
        int[] edgeWeights = weights(weights, to.length, comm);
        Ends in = deliver(to, from, edgeWeights, comm);
        Ends out = deliver(from, to, edgeWeights, comm);
        return new DistGraphNeighbors(in.ranks(), in.weights(), out.ranks(), out.weights(), weights != null);
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Ends(int[] ranks, int[] weights) {}

    /** Tells the owner of each edge its other end and its weight, and returns what this rank was told. */
    private static Ends deliver(int[] owners, int[] otherEnds, int[] weights, Comm comm) {
        int[] sendCounts = new int[comm.getSize()];
        for (int owner : owners) {
            sendCounts[owner] += 2;
        }
        int[] next = startsOf(sendCounts);
        int[] sent = new int[2 * owners.length];
        for (int edge = 0; edge < owners.length; edge++) {
            sent[next[owners[edge]]++] = otherEnds[edge];
            sent[next[owners[edge]]++] = weights[edge];
        }
        int[] counts = new int[comm.getSize()];
        comm.allToAll(sendCounts, 1, MPI.INT, counts, 1, MPI.INT);
        int[] starts = startsOf(counts);
        int[] received = new int[starts[counts.length]];
        comm.allToAllv(sent, sendCounts, startsOf(sendCounts), MPI.INT, received, counts, starts, MPI.INT);
        Ends ends = new Ends(new int[received.length / 2], new int[received.length / 2]);
        for (int edge = 0; edge < received.length / 2; edge++) {
            ends.ranks()[edge] = received[2 * edge];
            ends.weights()[edge] = received[2 * edge + 1];
        }
        return ends;
    }

    private static int[] startsOf(int[] counts) {
        int[] starts = new int[counts.length + 1];
        for (int i = 0; i < counts.length; i++) {
            starts[i + 1] = starts[i] + counts[i];
        }
        return starts;
    }

    private static int[] ranks(int[] given, int count, Comm comm) {
        int[] ranks = Arrays.copyOf(comm.arguments.array(given, count, "ranks"), count);
        for (int rank : ranks) {
            comm.arguments.rank(rank);
        }
        return ranks;
    }

    private static int[] weights(int @Nullable [] given, int count, Comm comm) {
        if (given != null) {
            return Arrays.copyOf(comm.arguments.array(given, count, "weights"), count);
        }
        int[] ones = new int[count];
        Arrays.fill(ones, 1);
        return ones;
    }
}
