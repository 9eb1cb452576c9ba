package mpi.internal.engine;

import java.io.IOException;
import java.net.ProtocolException;
import java.util.ArrayDeque;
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

    final int process;
    final SendQueue outbox = new SendQueue();

    // The matcher's, in the order in which they came.
    final MatchQueue<Receive> posted = new MatchQueue<>(true);
    final MatchQueue<Arrival> arrivals = new MatchQueue<>(false);

    final Matcher matcher;
    private final int grantedCredit;

    /** The receives that have accepted an offer, in the order in which their data comes. */
    private final ArrayDeque<Receive> filling = new ArrayDeque<>(2);

    private State state = State.UNUSED;
    private @Nullable FrameLink link;
    private @Nullable Failure loss;
    private long offersSeen;
    private long framesSeen;
    private long creditOwed;

    Peer(int process, Matcher matcher, int grantedCredit) {
        this.process = process;
        this.matcher = matcher;
        this.grantedCredit = grantedCredit;
    }

    State state() {
        return state;
    }

    /** Writes {@code rank 3}. */
    String name() {
        return matcher.registry().nameOf(process);
    }

    long framesSeen() {
        return framesSeen;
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
        // Any thread may be the one to write it out.
        Send send = new Send(this, context, target, tag, !taken && data.isConfined() ? data.copy() : data, synchronous);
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

    /** Gives a receive the message that came before it. That may queue a frame. */
    void deliver(Arrival arrival, Receive receive) {
        if (arrival.offer() != 0) {
            accept(arrival.offer(), receive);
        } else {
            arrival.data().slice(0, receive.size()).copyTo(receive.buffer);
            finishEager(receive, arrival.size());
        }
    }

    Failure absence(Operation operation) {
        return loss != null ? loss : Matcher.neverCompletes(operation, "that rank has called Finalize");
    }

    @Override
    public void onFrame(Header header, Memory payload, int offset) throws IOException {
        framesSeen++;
        switch (header.kind) {
            case Frames.EAGER -> onEager(header, payload, offset);
            case Frames.OFFER -> onOffer(header, payload, offset);
            case Frames.ACCEPT -> outbox.onAccepted(header.context, header.number);
            case Frames.DATA -> onData(payload, offset, header.length);
            case Frames.CREDIT -> outbox.addCredit(header.number);
            case Frames.WITHDRAW -> onWithdraw(header.context);
            case Frames.WITHDRAWN -> outbox.onWithdrawn(header.context);
            case Frames.GOODBYE -> onGoodbye();
            case Frames.REVOKE -> matcher.revoke(header.context);
            default -> throw new ProtocolException("a frame of unknown kind " + header.kind + " arrived");
        }
    }

    private void onEager(Header header, Memory payload, int offset) {
        Receive receive = matcher.takePosted(this, header, header.length);
        if (receive != null && receive.takesData()) {
            receive.buffer.write(0, payload, offset, (int) receive.size());
            finishEager(receive, header.length);
        } else {
            matcher.keep(
                    this,
                    header,
                    header.length,
                    Region.of(payload, offset, header.length).copy(),
                    0,
                    receive);
        }
    }

    private void onOffer(Header header, Memory payload, int offset) {
        offersSeen++;
        Receive receive = matcher.takePosted(this, header, header.number);
        if (receive != null && receive.takesData()) {
            accept(offersSeen, receive);
        } else {
            matcher.keep(
                    this,
                    header,
                    header.number,
                    Region.of(payload, offset, header.length).copy(),
                    offersSeen,
                    receive);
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
        for (Arrival arrival : arrivals.all()) {
            if (arrival.offer() == offer) {
                arrivals.remove(arrival);
                outbox.signal(Frames.WITHDRAWN, offer, 0);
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
