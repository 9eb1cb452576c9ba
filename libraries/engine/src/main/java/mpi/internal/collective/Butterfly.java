package mpi.internal.collective;

import mpi.internal.data.Reduction;
import mpi.internal.data.Region;

/**
 * A reduction in which ranks pair up at distances 1, 2, 4 ..., so that each pair joins two adjacent runs of ranks.
 *
 * <p>That takes a power of two of ranks. So the first few even ranks give their input to the next rank, and stay idle.
 * For short data, partners swap all of it (recursive doubling). For long data each keeps half, and the halves are
 * gathered on the way back (Rabenseifner's algorithm).
 */
final class Butterfly {
    static final int EVERY_RANK = -1;

    private Butterfly() {}

    static void run(Exchange exchange, Reduction reduction, Region input, Region result, int root) {
        int rank = exchange.rank();
        boolean halving = input.size() >= Reduce.LARGE_BYTES;
        boolean paired = rank < 2 * idleRanks(exchange);
        if (paired && rank % 2 == 0) {
            exchange.sendNow(rank + 1, input);
            if (root == EVERY_RANK || root == rank) {
                exchange.receive(rank + 1, result);
            }
            return;
        }
        Region incoming =
                exchange.scratch(halving && !paired ? input.size() - lowerHalf(input, reduction) : input.size());
        Region current = input;
        if (paired) {
            exchange.receiveNow(rank - 1, incoming);
            exchange.combine(reduction, incoming, input, result);
            current = result;
        }
        if (exchange.size() == 1) {
            exchange.copy(input, result);
        } else if (halving) {
            new Halving(exchange, reduction, incoming, root).halve(1, current, result);
        } else {
            for (int bit = 1; bit < Integer.highestOneBit(exchange.size()); bit *= 2) {
                exchange.swap(partner(exchange, bit), current, partner(exchange, bit), incoming);
                join(exchange, reduction, bit, current, incoming, result);
                current = result;
            }
        }
        if (paired && (root == EVERY_RANK || root == rank - 1)) {
            exchange.send(rank - 1, result);
        }
    }

    private static void join(
            Exchange exchange, Reduction reduction, int bit, Region own, Region incoming, Region joined) {
        boolean isLeft = (activeIndex(exchange, exchange.rank()) & bit) == 0;
        exchange.combine(reduction, isLeft ? own : incoming, isLeft ? incoming : own, joined);
    }

    private static int idleRanks(Exchange exchange) {
        return exchange.size() - Integer.highestOneBit(exchange.size());
    }

    private static int activeIndex(Exchange exchange, int rank) {
        int idle = idleRanks(exchange);
        return rank < 2 * idle ? rank / 2 : rank - idle;
    }

    private static int partner(Exchange exchange, int bit) {
        int other = activeIndex(exchange, exchange.rank()) ^ bit;
        int idle = idleRanks(exchange);
        return other < idle ? 2 * other + 1 : other + idle;
    }

    private static long lowerHalf(Region region, Reduction reduction) {
        return region.size() / reduction.unitBytes() / 2 * reduction.unitBytes();
    }

    private record Halving(Exchange exchange, Reduction reduction, Region incoming, int root) {
        /** Reduces a part of the data into the same part of the result. Returns whether this rank now has all of it. */
        boolean halve(int bit, Region current, Region part) {
            if (bit == Integer.highestOneBit(exchange.size())) {
                return true;
            }
            int index = activeIndex(exchange, exchange.rank());
            int partner = partner(exchange, bit);
            boolean keepsLower = (index & bit) == 0;
            Region kept = half(part, keepsLower);
            exchange.swap(partner, half(current, !keepsLower), partner, incoming.slice(0, kept.size()));
            join(exchange, reduction, bit, half(current, keepsLower), incoming.slice(0, kept.size()), kept);
            if (!halve(2 * bit, kept, kept)) {
                return false;
            }
            boolean gathers = root == EVERY_RANK || ((index ^ activeIndex(exchange, root)) & bit) == 0;
            if (root == EVERY_RANK || !gathers) {
                exchange.send(partner, kept);
            }
            if (gathers) {
                exchange.receive(partner, half(part, !keepsLower));
            }
            exchange.await();
            return gathers;
        }

        private Region half(Region region, boolean lower) {
            long middle = lowerHalf(region, reduction);
            return lower ? region.slice(0, middle) : region.slice(middle, region.size() - middle);
        }
    }
}
