package mpi.internal.collective;

import mpi.internal.data.Region;

/** Exchanges in which a rank has a different block for each partner. */
public final class AllToAll {
    /** Blocks up to this size are forwarded, which takes log n rounds and connections instead of n. */
    public static final int SMALL_BLOCK_BYTES = 256;

    private static final int MIN_RANKS_TO_FORWARD = 6;
    private static final int PARTNERS_AT_ONCE = 8;

    private AllToAll() {}

    /** For blocks of one size. */
    public static void allToAll(Exchange exchange, Region[] sent, Region[] received) {
        if (sent[0].size() <= SMALL_BLOCK_BYTES && exchange.size() >= MIN_RANKS_TO_FORWARD) {
            bruck(exchange, sent, received);
        } else {
            allToAllv(exchange, sent, received);
        }
    }

    /** Empty blocks are not sent, so a sparse exchange connects only the ranks that it must. */
    public static void allToAllv(Exchange exchange, Region[] sent, Region[] received) {
        exchange.copy(sent[exchange.rank()], received[exchange.rank()]);
        for (int distance = 1; distance < exchange.size(); distance++) {
            int source = exchange.neighbour(-distance);
            int target = exchange.neighbour(distance);
            if (received[source].size() > 0) {
                exchange.receive(source, received[source]);
            }
            if (sent[target].size() > 0) {
                exchange.send(target, sent[target]);
            }
            if (distance % PARTNERS_AT_ONCE == 0) {
                exchange.await();
            }
        }
    }

    public static void withNeighbours(Exchange exchange, NeighbourRanks neighbours, Region[] sent, Region[] received) {
        for (int i = 0; i < received.length; i++) {
            // On a periodic axis of one or two, both sides are the same rank, and what it sends down comes from above.
            int slot = neighbours.isGrid() ? i ^ 1 : i;
            exchange.receive(neighbours.sources()[slot], received[slot]);
        }
        for (int i = 0; i < sent.length; i++) {
            exchange.send(neighbours.targets()[i], sent[i]);
        }
    }

    /** Slot i holds the block that must travel i places; in each round, those with that bit set move on. */
    private static void bruck(Exchange exchange, Region[] sent, Region[] received) {
        int size = exchange.size();
        long bytes = sent[0].size();
        Region slots = exchange.scratch(size * bytes);
        Region outgoing = exchange.scratch(size / 2 * bytes);
        Region incoming = exchange.scratch(size / 2 * bytes);
        for (int i = 0; i < size; i++) {
            exchange.copy(sent[exchange.neighbour(i)], slots.slice(i * bytes, bytes));
        }
        for (int bit = 1; bit < size; bit *= 2) {
            long packed = 0;
            for (int first = bit; first < size; first += 2 * bit) {
                long run = Math.min(bit, size - first) * bytes;
                exchange.copy(slots.slice(first * bytes, run), outgoing.slice(packed, run));
                packed += run;
            }
            exchange.swap(
                    exchange.neighbour(bit),
                    outgoing.slice(0, packed),
                    exchange.neighbour(-bit),
                    incoming.slice(0, packed));
            for (int first = bit; first < size; first += 2 * bit) {
                long run = Math.min(bit, size - first) * bytes;
                exchange.copy(incoming.slice((first - bit) / 2 * bytes, run), slots.slice(first * bytes, run));
            }
        }
        for (int i = 0; i < size; i++) {
            exchange.copy(slots.slice(i * bytes, bytes), received[exchange.neighbour(-i)]);
        }
    }
}
