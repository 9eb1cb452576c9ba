package mpi.internal.engine;

import mpi.internal.data.Region;

/** A message on its way out. It is done when its data may be changed again. */
final class Send extends Operation {
    final Peer peer;
    final Context context;
    final int target;
    final int tag;
    final Region data;
    final boolean synchronous;

    // For a rendezvous: the offer's number, how much the receiver wants, and how much of that has gone.
    long number;
    long wanted;
    long sent;
    boolean withdrawing;

    Send(Peer peer, Context context, int target, int tag, Region data, boolean synchronous) {
        this.peer = peer;
        this.context = context;
        this.target = target;
        this.tag = tag;
        this.data = data;
        this.synchronous = synchronous;
    }

    @Override
    public String describe() {
        return "the receipt of " + data.size() + " bytes by " + context.describe(target, tag);
    }

    @Override
    void cancel() {
        peer.outbox.cancel(this);
    }
}
