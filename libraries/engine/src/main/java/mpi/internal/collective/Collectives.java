package mpi.internal.collective;

import java.util.function.IntFunction;
import mpi.internal.data.Reduction;
import mpi.internal.data.Region;
import org.jspecify.annotations.Nullable;

/**
 * Each collective call, for every dialect: it names the call, has the ranks check it if they are to, and picks the
 * algorithm for one group or two.
 *
 * <p>There is a block for each rank that the communicator addresses. In a call with a root, only the root has blocks.
 * A region that a rank's role leaves unused is empty.
 */
public final class Collectives {
    public static final Region[] NO_BLOCKS = {};

    private static final int NO_ROOT = -1;
    private static final long ANY_SIZE = -1;

    private Collectives() {}

    /** A call that needs no message of its own, or whose messages the caller sends. */
    public static void other(Exchange exchange, String call) {
        begin(exchange, call, ANY_SIZE, null, NO_ROOT);
    }

    /** The same as a whole call, before one that is made of others. */
    public static void announce(Immediate calls, String call) {
        calls.run(exchange -> other(exchange, call));
    }

    public static void barrier(Exchange exchange) {
        other(exchange, "barrier");
        Broadcast.barrier(exchange);
    }

    public static void bcast(Exchange exchange, Region data, int root) {
        if (begin(exchange, "bcast", data.size(), null, root)) {
            Broadcast.bcast(exchange, data, root);
        } else {
            new BetweenGroups(exchange).bcast(data, root);
        }
    }

    public static void gather(Exchange exchange, Region own, Region[] blocks, int root) {
        if (begin(exchange, "gather", (blocks.length > 0 ? blocks[0] : own).size(), null, root)) {
            Gather.gather(exchange, own, blocks, root);
        } else {
            new BetweenGroups(exchange).gather(own, blocks, root);
        }
    }

    public static void gatherv(Exchange exchange, Region own, Region[] blocks, int root) {
        if (begin(exchange, "gatherv", ANY_SIZE, null, root)) {
            checkSizes(exchange, "gatherv", rank -> rank == root ? own : Region.EMPTY, rank -> blockOf(blocks, rank));
            Gather.gatherv(exchange, own, blocks, root);
        } else {
            new BetweenGroups(exchange).gather(own, blocks, root);
        }
    }

    public static void scatter(Exchange exchange, Region[] blocks, Region own, int root) {
        if (begin(exchange, "scatter", (blocks.length > 0 ? blocks[0] : own).size(), null, root)) {
            Gather.scatter(exchange, blocks, own, root);
        } else {
            new BetweenGroups(exchange).scatter(blocks, own, root);
        }
    }

    public static void scatterv(Exchange exchange, Region[] blocks, Region own, int root) {
        if (begin(exchange, "scatterv", ANY_SIZE, null, root)) {
            checkSizes(exchange, "scatterv", rank -> blockOf(blocks, rank), rank -> rank == root ? own : Region.EMPTY);
            Gather.scatterv(exchange, blocks, own, root);
        } else {
            new BetweenGroups(exchange).scatter(blocks, own, root);
        }
    }

    /** For blocks of any sizes. */
    public static void allGather(Exchange exchange, Region own, Region[] blocks) {
        if (begin(exchange, "allGather", ANY_SIZE, null, NO_ROOT)) {
            checkSizes(exchange, "allGather", rank -> own, rank -> blocks[rank]);
            Gather.allGather(exchange, own, blocks);
        } else {
            new BetweenGroups(exchange).allGather(own, blocks);
        }
    }

    public static void allToAll(Exchange exchange, Region[] sent, Region[] received) {
        if (begin(exchange, "allToAll", sent[0].size(), null, NO_ROOT)) {
            AllToAll.allToAll(exchange, sent, received);
        } else {
            allToAllBetweenGroups(exchange, sent, received);
        }
    }

    public static void allToAllv(Exchange exchange, Region[] sent, Region[] received) {
        if (begin(exchange, "allToAllv", ANY_SIZE, null, NO_ROOT)) {
            checkSizes(exchange, "allToAllv", rank -> sent[rank], rank -> received[rank]);
            AllToAll.allToAllv(exchange, sent, received);
        } else {
            allToAllBetweenGroups(exchange, sent, received);
        }
    }

    public static void withNeighbours(
            Exchange exchange, String call, NeighbourRanks neighbours, Region[] sent, Region[] received) {
        other(exchange, call);
        AllToAll.withNeighbours(exchange, neighbours, sent, received);
    }

    public static void reduce(Exchange exchange, Region input, Region result, Reduction reduction, int root) {
        if (begin(exchange, "reduce", input.size(), reduction, root)) {
            Reduce.reduce(exchange, input, result, reduction, root);
        } else {
            new BetweenGroups(exchange).reduce(input, result, reduction, root);
        }
    }

    public static void allReduce(Exchange exchange, Region input, Region result, Reduction reduction) {
        if (begin(exchange, "allReduce", input.size(), reduction, NO_ROOT)) {
            Reduce.allReduce(exchange, input, result, reduction);
        } else {
            new BetweenGroups(exchange).allReduce(input, result, reduction);
        }
    }

    /** Rank i of this rank's group gets the bytes from {@code starts[i]} to {@code starts[i + 1]}. */
    public static void reduceScatter(
            Exchange exchange, Region input, long[] starts, Region result, Reduction reduction) {
        if (begin(exchange, "reduceScatter", input.size(), reduction, NO_ROOT)) {
            checkSizes(
                    exchange,
                    "reduceScatter",
                    rank -> input.slice(starts[rank], starts[rank + 1] - starts[rank]),
                    rank -> result);
            Reduce.reduceScatter(exchange, input, starts, result, reduction);
        } else {
            new BetweenGroups(exchange).reduceScatter(input, starts, result, reduction);
        }
    }

    public static void scan(Exchange exchange, Region input, Region result, Reduction reduction, boolean exclusive) {
        begin(exchange, exclusive ? "exScan" : "scan", input.size(), reduction, NO_ROOT);
        Reduce.scan(exchange, input, result, reduction, exclusive);
    }

    /** Returns whether there is only one group. Two differ in their sizes and roots by design. */
    private static boolean begin(Exchange exchange, String call, long bytes, @Nullable Reduction reduction, int root) {
        boolean oneGroup = !exchange.context().isInter();
        exchange.context().nameCollective(call);
        if (exchange.isChecked()) {
            CallCheck.same(exchange, oneGroup ? describe(call, bytes, reduction, root) : call);
        }
        return oneGroup;
    }

    private static String describe(String call, long bytes, @Nullable Reduction reduction, int root) {
        return call
                + (bytes == ANY_SIZE ? "" : " of " + bytes + " bytes")
                + (reduction == null ? "" : " with " + reduction)
                + (root == NO_ROOT ? "" : " at root " + root);
    }

    private static void checkSizes(
            Exchange exchange, String call, IntFunction<Region> sentTo, IntFunction<Region> receivedFrom) {
        if (exchange.isChecked()) {
            CallCheck.sizes(exchange, call, sentTo, receivedFrom);
        }
    }

    private static Region blockOf(Region[] blocks, int rank) {
        return blocks.length > 0 ? blocks[rank] : Region.EMPTY;
    }

    private static void allToAllBetweenGroups(Exchange exchange, Region[] sent, Region[] received) {
        BetweenGroups groups = new BetweenGroups(exchange);
        AllToAll.allToAllv(exchange, groups.forBoth(sent), groups.forBoth(received));
    }
}
