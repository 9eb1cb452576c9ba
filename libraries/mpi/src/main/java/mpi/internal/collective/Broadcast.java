package mpi.internal.collective;

import mpi.internal.data.Region;

/** Barrier and broadcast. */
public final class Broadcast {
    /** From here up, bandwidth matters more than the number of steps. */
    public static final int LARGE_BYTES = 128 << 10;

    private static final int MIN_RANKS_TO_SCATTER = 4;

    private Broadcast() {}

    /** Dissemination: after round k, a rank has heard, at some remove, from the 2^k ranks before it. */
    public static void barrier(Exchange exchange) {
        for (int distance = 1; distance < exchange.size(); distance *= 2) {
            exchange.swap(exchange.neighbour(distance), Region.EMPTY, exchange.neighbour(-distance), Region.EMPTY);
        }
    }

    public static void bcast(Exchange exchange, Region data, int root) {
        BinomialTree tree = new BinomialTree(exchange, root);
        if (data.size() >= LARGE_BYTES && exchange.size() >= MIN_RANKS_TO_SCATTER) {
            scatterAndGather(exchange, tree, data);
            return;
        }
        if (!tree.isRoot()) {
            exchange.receiveNow(tree.parent(), data);
        }
        for (int distance = tree.farthestChild(); distance > 0; distance /= 2) {
            exchange.send(exchange.neighbour(distance), data);
        }
    }

    /** Van de Geijn's: each rank gets one piece down the tree, and the pieces then go round the ring. */
    private static void scatterAndGather(Exchange exchange, BinomialTree tree, Region data) {
        int size = exchange.size();
        int place = tree.place();
        if (!tree.isRoot()) {
            exchange.receiveNow(tree.parent(), pieces(data, size, place, tree.span()));
        }
        for (int distance = tree.farthestChild(); distance > 0; distance /= 2) {
            exchange.send(
                    exchange.neighbour(distance), pieces(data, size, place + distance, tree.spanOfChild(distance)));
        }
        exchange.await();
        // The root has it all, and its buffer may be read-only.
        for (int step = 0; step < size - 1; step++) {
            if (place != size - 1) {
                exchange.send(exchange.neighbour(1), pieces(data, size, Math.floorMod(place - step, size), 1));
            }
            if (place != 0) {
                exchange.receive(exchange.neighbour(-1), pieces(data, size, Math.floorMod(place - step - 1, size), 1));
            }
            exchange.await();
        }
    }

    /** Pieces are whole multiples of 8 bytes, so that they split no element. */
    private static Region pieces(Region data, int pieceCount, int first, int count) {
        long pieceBytes = (data.size() / pieceCount + Long.BYTES) & -Long.BYTES;
        long start = Math.min(data.size(), first * pieceBytes);
        return data.slice(start, Math.min(data.size() - start, count * pieceBytes));
    }
}
