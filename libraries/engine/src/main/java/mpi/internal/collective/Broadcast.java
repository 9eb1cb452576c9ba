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
        int place = BinomialTree.place(exchange, root);
        if (data.size() >= LARGE_BYTES && exchange.size() >= MIN_RANKS_TO_SCATTER) {
            scatterAndGather(exchange, place, data);
            return;
        }
        if (place != 0) {
            exchange.receiveNow(BinomialTree.parent(exchange, place), data);
        }
        for (int distance = BinomialTree.farthestChild(exchange, place); distance > 0; distance /= 2) {
            exchange.send(exchange.neighbour(distance), data);
        }
    }

    /** Van de Geijn's: each rank gets one piece down the tree, and the pieces then go round the ring. */
    private static void scatterAndGather(Exchange exchange, int place, Region data) {
        int size = exchange.size();
        if (place != 0) {
            exchange.receiveNow(
                    BinomialTree.parent(exchange, place),
                    pieces(data, size, place, BinomialTree.span(exchange, place)));
        }
        for (int distance = BinomialTree.farthestChild(exchange, place); distance > 0; distance /= 2) {
            exchange.send(
                    exchange.neighbour(distance),
                    pieces(data, size, place + distance, BinomialTree.span(exchange, place + distance)));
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
