package mpi.internal.engine;

import mpi.internal.Failure;
import mpi.internal.data.Region;
import org.jspecify.annotations.Nullable;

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
        return "the receipt of " + data.size() + " bytes by " + context.describe(target, tag, peer.matcher.registry());
    }

    @Override
    public String explain() {
        String what = context.explain("to", target, tag, peer.matcher.registry());
        return tag < 0 || context.isServed() ? what : "a receive to match its " + data.size() + " bytes with " + what;
    }

    @Override
    public int[] awaited() {
        return context.isServed() ? NOBODY_KNOWN : new int[] {peer.process};
    }

    @Override
    public @Nullable Failure whyImpossible(boolean blocked) {
        return peer.outbox.isUnaccepted(this) ? peer.matcher.whyBroken(context, tag) : null;
    }

    @Override
    public void abandon(Failure why) {
        fail(why);
        peer.outbox.cancel(this);
    }

    @Override
    void cancel() {
        peer.outbox.cancel(this);
    }
}
