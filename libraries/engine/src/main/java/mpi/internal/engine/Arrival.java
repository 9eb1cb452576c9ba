package mpi.internal.engine;

import mpi.internal.data.Region;
import org.jspecify.annotations.Nullable;

/**
 * A message that came before its receive.
 *
 * @param order its place among all such messages
 * @param data the whole of an eager message, or the first few bytes of an offered one
 * @param offer the sender's number for an offer, or 0 for an eager message
 */
record Arrival(Peer peer, long order, long contextId, int source, int tag, long size, Region data, long offer)
        implements MatchQueue.Entry {
    /** No two arrivals share an order; and the generated methods would be slow to start. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Arrival arrival && order == arrival.order;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(order);
    }
}
