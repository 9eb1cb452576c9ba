package mpi.internal.engine;

import java.io.IOException;
import java.net.ProtocolException;
import java.util.ArrayDeque;
import java.util.Iterator;
import mpi.internal.Failure;
import mpi.internal.data.Memory;
import mpi.internal.data.Region;
import mpi.internal.link.FrameLink;
import mpi.internal.link.Header;
import org.jspecify.annotations.Nullable;

/**
 * This rank's side of the protocol of {@link Frames} with one other rank.
 *
 * <pre>
 * UNUSED -> CONNECTING -> OPEN -> FINALIZED -> CLOSED     the peer said goodbye, or finalized before there was a link
 *              and from any of the first three -> LOST    it died, or cannot be reached
 * </pre>
 */
final class Peer implements FrameLink.Receiver {
    enum State {
        UNUSED,
        CONNECTING,
        OPEN,
        FINALIZED,
        CLOSED,
        LOST
    }

    final int rank;
    final SendQueue outbox = new SendQueue();

    // The matcher's, in the order in which they came.
    final ArrayDeque<Receive> posted = new ArrayDeque<>(2);
    final ArrayDeque<Arrival> arrivals = new ArrayDeque<>(2);

    private final Matcher matcher;
    private final int grantedCredit;

    /** The receives that have accepted an offer, in the order in which their data comes. */
    private final ArrayDeque<Receive> filling = new ArrayDeque<>(2);

    private State state = State.UNUSED;
    private @Nullable FrameLink link;
    private @Nullable Failure loss;
    private long offersSeen;
    private long creditOwed;

    Peer(int rank, Matcher matcher, int grantedCredit) {
        this.rank = rank;
        this.matcher = matcher;
        this.grantedCredit = grantedCredit;
    }

    State state() {
        return state;
    }

    @Nullable
    FrameLink link() {
        return link;
    }

    /** Why it is LOST, if it is. */
    @Nullable
    Failure loss() {
        return loss;
    }

    /** Whether it will start no more messages. */
    boolean isGone() {
        return state == State.FINALIZED || state == State.CLOSED || state == State.LOST;
    }

    /** Whether closing the link now would lose nothing. */
    boolean isQuiet() {
        return outbox.isEmpty() && filling.isEmpty();
    }

    void onConnecting() {
        state = State.CONNECTING;
    }

    void onLink(FrameLink newLink, int credit) {
        state = State.OPEN;
        link = newLink;
        outbox.addCredit(credit);
    }

    /** The link has ended, or there will be none. That is a loss unless the peer has said goodbye. */
    void onClosed(@Nullable Failure why) {
        if (link != null) {
            // Over a healed link, the word that a send has arrived may come together with the end.
            outbox.completeIfFlushed(link);
        }
        loss = state == State.FINALIZED ? null : why;
        state = loss == null ? State.CLOSED : State.LOST;
        link = null;
        if (loss != null) {
            matcher.onPeerLost();
        }
        for (Send send : outbox.takeAll()) {
            refuse(send);
        }
        for (Receive receive = filling.poll(); receive != null; receive = filling.poll()) {
            receive.fail(why != null ? why : absence(receive));
        }
    }

    Operation send(Context context, int target, int tag, Region data, boolean synchronous) {
        boolean taken =
                state == State.OPEN && !synchronous && link != null && outbox.trySendNow(link, context, tag, data);
        if (taken && link != null && link.flush()) {
            return Operation.DONE;
        }
        Send send = new Send(this, context, target, tag, data, synchronous);
        if (taken) {
            outbox.awaitFlush(send);
        } else if (isGone()) {
            refuse(send);
        } else {
            outbox.add(send);
            writeQueued();
        }
        return send;
    }

    boolean writeQueued() {
        return outbox.isBusy() && link != null && outbox.writeQueued(link);
    }

    /** Gives a receive the message that came before it. */
    void deliver(Arrival arrival, Receive receive) {
        Region data = arrival.data();
        if (data == null) {
            accept(arrival.offer(), receive);
        } else {
            data.slice(0, receive.size()).copyTo(receive.buffer);
            finishEager(receive, arrival.size());
        }
        writeQueued();
    }

    Failure absence(Operation operation) {
        return loss != null ? loss : Matcher.neverCompletes(operation, "that rank has called Finalize");
    }

    @Override
    public void onFrame(Header header, Memory payload, int offset) throws IOException {
        switch (header.kind) {
            case Frames.EAGER -> onEager(header, payload, offset);
            case Frames.OFFER -> onOffer(header);
            case Frames.ACCEPT -> outbox.onAccepted(header.context, header.number);
            case Frames.DATA -> onData(payload, offset, header.length);
            case Frames.CREDIT -> outbox.addCredit(header.number);
            case Frames.WITHDRAW -> onWithdraw(header.context);
            case Frames.WITHDRAWN -> outbox.onWithdrawn(header.context);
            case Frames.GOODBYE -> onGoodbye();
            default -> throw new ProtocolException("a frame of unknown kind " + header.kind + " arrived");
        }
    }

    private void onEager(Header header, Memory payload, int offset) {
        Receive receive = matcher.takePosted(this, header, header.length);
        if (receive != null && receive.mode == Receive.Mode.RECEIVE) {
            receive.buffer.write(0, payload, offset, (int) receive.size());
            finishEager(receive, header.length);
        } else {
            Region copy = Region.allocate(header.length);
            copy.write(0, payload, offset, header.length);
            matcher.keep(this, header, header.length, copy, 0, receive);
        }
    }

    private void onOffer(Header header) {
        offersSeen++;
        Receive receive = matcher.takePosted(this, header, header.number);
        if (receive != null && receive.mode == Receive.Mode.RECEIVE) {
            accept(offersSeen, receive);
        } else {
            matcher.keep(this, header, header.number, null, offersSeen, receive);
        }
    }

    private void onData(Memory payload, int offset, int length) throws ProtocolException {
        Receive receive = filling.peek();
        if (receive == null || receive.received + length > receive.size()) {
            throw new ProtocolException("data arrived that no receive had asked for");
        }
        // The buffer of a receive that was abandoned is its owner's again.
        if (!receive.isDone()) {
            receive.buffer.write(receive.received, payload, offset, length);
        }
        receive.received += length;
        if (receive.received == receive.size()) {
            filling.remove().finish();
        }
    }

    private void onWithdraw(long offer) {
        for (Iterator<Arrival> each = arrivals.iterator(); each.hasNext(); ) {
            if (each.next().offer() == offer) {
                each.remove();
                outbox.signal(Frames.WITHDRAWN, offer, 0);
                return;
            }
        }
    }

    private void onGoodbye() {
        state = State.FINALIZED;
        for (Send send : outbox.takeUnaccepted()) {
            refuse(send);
        }
    }

    private void accept(long offer, Receive receive) {
        if (link == null) {
            receive.fail(absence(receive));
        } else {
            filling.add(receive);
            outbox.signal(Frames.ACCEPT, offer, receive.size());
        }
    }

    private void finishEager(Receive receive, long messageSize) {
        receive.finish();
        creditOwed += Frames.eagerCost(messageSize);
        if (creditOwed >= grantedCredit / 4 && state == State.OPEN) {
            outbox.signal(Frames.CREDIT, 0, creditOwed);
            creditOwed = 0;
        }
    }

    /** Many programs end with a short message that nobody receives, and other MPIs let them. */
    private void refuse(Send send) {
        if (send.withdrawing) {
            send.completeCancelled();
        } else if (loss == null && !send.synchronous && send.data.size() <= SendQueue.MAX_EAGER_BYTES) {
            send.complete();
        } else {
            send.fail(absence(send));
        }
    }
}
