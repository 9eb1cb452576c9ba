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

    private final Exchange exchange;
    private final Reduction reduction;
    private final Region result;
    private final int root;
    private final int activeRanks;
    private final int idleRanks;
    private final int activeIndex;

    Butterfly(Exchange exchange, Reduction reduction, Region result, int root) {
        this.exchange = exchange;
        this.reduction = reduction;
        this.result = result;
        this.root = root;
        this.activeRanks = Integer.highestOneBit(exchange.size());
        this.idleRanks = exchange.size() - activeRanks;
        this.activeIndex = activeIndexOf(exchange.rank());
    }

    void run(Region input, boolean halving) {
        int rank = exchange.rank();
        boolean paired = rank < 2 * idleRanks;
        if (paired && rank % 2 == 0) {
            exchange.sendNow(rank + 1, input);
            if (wantsResult(rank)) {
                exchange.receive(rank + 1, result);
            }
            return;
        }
        Region incoming = exchange.scratch(halving && !paired ? input.size() - lowerHalf(input.size()) : input.size());
        Region current = input;
        if (paired) {
            exchange.receiveNow(rank - 1, incoming);
            exchange.combine(reduction, incoming, input, result);
            current = result;
        }
        if (activeRanks == 1) {
            exchange.copy(input, result);
        } else if (halving) {
            halve(1, current, result, incoming);
        } else {
            for (int bit = 1; bit < activeRanks; bit *= 2) {
                join(bit, current, current, incoming, result);
                current = result;
            }
        }
        if (paired && wantsResult(rank - 1)) {
            exchange.send(rank - 1, result);
        }
    }

    /** Reduces a part of the data into the same part of the result. Returns whether this rank now has all of it. */
    private boolean halve(int bit, Region current, Region part, Region incoming) {
        if (bit == activeRanks) {
            return true;
        }
        long middle = lowerHalf(part.size());
        boolean keepsLower = (activeIndex & bit) == 0;
        Region kept = half(part, middle, keepsLower);
        join(
                bit,
                half(current, middle, !keepsLower),
                half(current, middle, keepsLower),
                incoming.slice(0, kept.size()),
                kept);
        if (!halve(2 * bit, kept, kept, incoming)) {
            return false;
        }
        boolean gathers = root == EVERY_RANK || ((activeIndex ^ activeIndexOf(root)) & bit) == 0;
        if (root == EVERY_RANK || !gathers) {
            exchange.send(partner(bit), kept);
        }
        if (gathers) {
            exchange.receive(partner(bit), half(part, middle, !keepsLower));
        }
        exchange.await();
        return gathers;
    }

    private void join(int bit, Region given, Region kept, Region incoming, Region joined) {
        exchange.swap(partner(bit), given, partner(bit), incoming);
        if ((activeIndex & bit) == 0) {
            exchange.combine(reduction, kept, incoming, joined);
        } else {
            exchange.combine(reduction, incoming, kept, joined);
        }
    }

    private boolean wantsResult(int rank) {
        return root == EVERY_RANK || root == rank;
    }

    private int activeIndexOf(int rank) {
        return rank < 2 * idleRanks ? rank / 2 : rank - idleRanks;
    }

    private int partner(int bit) {
        int other = activeIndex ^ bit;
        return other < idleRanks ? 2 * other + 1 : other + idleRanks;
    }

    private long lowerHalf(long bytes) {
        return bytes / reduction.unitBytes() / 2 * reduction.unitBytes();
    }

    private static Region half(Region region, long middle, boolean lower) {
        return lower ? region.slice(0, middle) : region.slice(middle, region.size() - middle);
    }
}
