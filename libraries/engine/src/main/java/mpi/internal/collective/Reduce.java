package mpi.internal.collective;

import mpi.internal.data.Reduction;
import mpi.internal.data.Region;

/**
 * The reductions. An operation that is not commutative sees its operands in rank order. The input may be the result,
 * and is otherwise left as it is.
 */
public final class Reduce {
    /** From here up, the ranks share out the data and the arithmetic. */
    public static final int LARGE_BYTES = 32 << 10;

    private Reduce() {}

    /** Only the root's result is used. */
    public static void reduce(Exchange exchange, Region input, Region result, Reduction reduction, int root) {
        Region partial = exchange.rank() == root ? result : exchange.scratch(input.size());
        if (input.size() >= LARGE_BYTES) {
            Butterfly.run(exchange, reduction, input, partial, root);
            return;
        }
        int top = reduction.isCommutative() ? root : 0;
        int place = BinomialTree.place(exchange, top);
        Region incoming = exchange.scratch(input.size());
        Region current = input;
        for (int distance = 1; distance < BinomialTree.span(exchange, place); distance *= 2) {
            exchange.receiveNow(exchange.neighbour(distance), incoming);
            exchange.combine(reduction, current, incoming, partial);
            current = partial;
        }
        if (place != 0) {
            exchange.sendNow(BinomialTree.parent(exchange, place), current);
            if (exchange.rank() == root) {
                exchange.receive(top, result);
            }
        } else if (top == root) {
            exchange.copy(current, result);
        } else {
            exchange.send(root, current);
        }
    }

    /** Every rank gets the very same bits. */
    public static void allReduce(Exchange exchange, Region input, Region result, Reduction reduction) {
        Butterfly.run(exchange, reduction, input, result, Butterfly.EVERY_RANK);
    }

    /** Rank i gets the bytes from {@code starts[i]} to {@code starts[i + 1]}. Its result may overlap the input. */
    public static void reduceScatter(
            Exchange exchange, Region input, long[] starts, Region result, Reduction reduction) {
        int rank = exchange.rank();
        long bytes = result.size();
        if (input.size() < LARGE_BYTES) {
            Region whole = exchange.scratch(input.size());
            allReduce(exchange, input, whole, reduction);
            exchange.await();
            exchange.copy(whole.slice(starts[rank], bytes), result);
            return;
        }
        // The blocks come from rank - 1 down to 0, and then from the last rank down: two runs, each growing leftward.
        Region lower = exchange.scratch(bytes);
        Region upper = exchange.scratch(bytes);
        Region incoming = exchange.scratch(bytes);
        int last = exchange.size() - 1;
        exchange.copy(input.slice(starts[rank], bytes), lower);
        for (int distance = 1; distance <= last; distance++) {
            int target = exchange.neighbour(distance);
            int source = exchange.neighbour(-distance);
            Region block = input.slice(starts[target], starts[target + 1] - starts[target]);
            exchange.swap(target, block, source, source == last ? upper : incoming);
            if (source != last) {
                Region run = source < rank ? lower : upper;
                exchange.combine(reduction, incoming, run, run);
            }
        }
        if (rank == last) {
            exchange.copy(lower, result);
        } else {
            exchange.combine(reduction, lower, upper, result);
        }
    }

    /** In each round a rank doubles the run of ranks that it covers. An exclusive scan leaves rank 0's result alone. */
    public static void scan(Exchange exchange, Region input, Region result, Reduction reduction, boolean exclusive) {
        int rank = exchange.rank();
        Region inclusive = exclusive ? exchange.scratch(input.size()) : result;
        Region incoming = exchange.scratch(input.size());
        exchange.copy(input, inclusive);
        for (int distance = 1; distance < exchange.size(); distance *= 2) {
            if (rank + distance < exchange.size()) {
                exchange.send(rank + distance, inclusive);
            }
            if (rank >= distance) {
                exchange.receiveNow(rank - distance, incoming);
                exchange.combine(reduction, incoming, inclusive, inclusive);
                if (exclusive && distance == 1) {
                    exchange.copy(incoming, result);
                } else if (exclusive) {
                    exchange.combine(reduction, incoming, result, result);
                }
            }
        }
    }
}
