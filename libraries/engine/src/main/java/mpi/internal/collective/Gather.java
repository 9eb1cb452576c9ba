package mpi.internal.collective;

import mpi.internal.data.Region;

/**
 * Gather, scatter and allgather. In each, {@code own} is this rank's block; in place, it is the very element of {@code
 * blocks}. For gather and scatter, only the root has blocks.
 */
public final class Gather {
    /** Blocks up to this size go through a tree, which saves the root steps and connections but copies more. */
    public static final int SMALL_BLOCK_BYTES = 2 << 10;

    /** Above this total, allgather uses the ring. */
    public static final int SMALL_TOTAL_BYTES = 64 << 10;

    private Gather() {}

    /** For blocks of one size. */
    public static void gather(Exchange exchange, Region own, Region[] blocks, int root) {
        int place = BinomialTree.place(exchange, root);
        long bytes = place == 0 ? blocks[root].size() : own.size();
        if (bytes > SMALL_BLOCK_BYTES) {
            gatherv(exchange, own, blocks, root);
            return;
        }
        Region subtree = exchange.scratch(BinomialTree.span(exchange, place) * bytes);
        for (int distance = BinomialTree.farthestChild(exchange, place); distance > 0; distance /= 2) {
            exchange.receive(
                    exchange.neighbour(distance),
                    subtree.slice(distance * bytes, BinomialTree.span(exchange, place + distance) * bytes));
        }
        exchange.copy(own, place == 0 ? blocks[root] : subtree.slice(0, bytes));
        exchange.await();
        if (place == 0) {
            for (int other = 1; other < exchange.size(); other++) {
                exchange.copy(subtree.slice(other * bytes, bytes), blocks[exchange.neighbour(other)]);
            }
        } else {
            exchange.send(BinomialTree.parent(exchange, place), subtree);
        }
    }

    public static void gatherv(Exchange exchange, Region own, Region[] blocks, int root) {
        if (exchange.rank() != root) {
            exchange.send(root, own);
            return;
        }
        for (int distance = 1; distance < exchange.size(); distance++) {
            exchange.receive(exchange.neighbour(distance), blocks[exchange.neighbour(distance)]);
        }
        exchange.copy(own, blocks[root]);
    }

    /** For blocks of one size. */
    public static void scatter(Exchange exchange, Region[] blocks, Region own, int root) {
        int place = BinomialTree.place(exchange, root);
        long bytes = place == 0 ? blocks[root].size() : own.size();
        if (bytes > SMALL_BLOCK_BYTES) {
            scatterv(exchange, blocks, own, root);
            return;
        }
        Region subtree = exchange.scratch(BinomialTree.span(exchange, place) * bytes);
        if (place == 0) {
            for (int other = 1; other < exchange.size(); other++) {
                exchange.copy(blocks[exchange.neighbour(other)], subtree.slice(other * bytes, bytes));
            }
        } else {
            exchange.receiveNow(BinomialTree.parent(exchange, place), subtree);
        }
        for (int distance = BinomialTree.farthestChild(exchange, place); distance > 0; distance /= 2) {
            exchange.send(
                    exchange.neighbour(distance),
                    subtree.slice(distance * bytes, BinomialTree.span(exchange, place + distance) * bytes));
        }
        exchange.copy(place == 0 ? blocks[root] : subtree.slice(0, bytes), own);
    }

    public static void scatterv(Exchange exchange, Region[] blocks, Region own, int root) {
        if (exchange.rank() != root) {
            exchange.receive(root, own);
            return;
        }
        for (int distance = 1; distance < exchange.size(); distance++) {
            exchange.send(exchange.neighbour(distance), blocks[exchange.neighbour(distance)]);
        }
        exchange.copy(blocks[root], own);
    }

    public static void allGather(Exchange exchange, Region own, Region[] blocks) {
        exchange.copy(own, blocks[exchange.rank()]);
        long[] starts = new long[blocks.length + 1];
        for (int i = 0; i < blocks.length; i++) {
            starts[i + 1] = starts[i] + blocks[exchange.neighbour(i)].size();
        }
        if (starts[blocks.length] <= SMALL_TOTAL_BYTES) {
            bruck(exchange, blocks, starts);
            return;
        }
        for (int step = 0; step < blocks.length - 1; step++) {
            exchange.swap(
                    exchange.neighbour(1), blocks[exchange.neighbour(-step)],
                    exchange.neighbour(-1), blocks[exchange.neighbour(-step - 1)]);
        }
    }

    /** Each rank holds a run of blocks that starts with its own, and doubles it in each round. */
    private static void bruck(Exchange exchange, Region[] blocks, long[] starts) {
        int size = blocks.length;
        Region run = exchange.scratch(starts[size]);
        exchange.copy(blocks[exchange.rank()], run);
        for (int held = 1; held < size; held *= 2) {
            int more = Math.min(held, size - held);
            exchange.swap(
                    exchange.neighbour(-held), run.slice(0, starts[more]),
                    exchange.neighbour(held), run.slice(starts[held], starts[held + more] - starts[held]));
        }
        for (int i = 1; i < size; i++) {
            exchange.copy(run.slice(starts[i], starts[i + 1] - starts[i]), blocks[exchange.neighbour(i)]);
        }
    }
}
