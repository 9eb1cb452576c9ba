package mpi.internal.engine;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import mpi.internal.data.Region;
import mpi.internal.link.FrameLink;
import mpi.internal.link.Header;
import org.jspecify.annotations.Nullable;

/** All that waits to go to one peer. A send moves from unannounced to offered to streaming, or goes eagerly. */
final class SendQueue {
    static final int MAX_EAGER_BYTES = 64 << 10;

    private record Signal(int kind, long offer, long number) {}

    private final Header header = new Header();
    private final ArrayDeque<Signal> signals = new ArrayDeque<>(2);
    private final ArrayDeque<Send> unannounced = new ArrayDeque<>(2);
    private final Map<Long, Send> offered = new HashMap<>();
    private final ArrayDeque<Send> streaming = new ArrayDeque<>(2);

    /** A send whose last frame the link has taken, but perhaps not yet passed on. */
    private @Nullable Send leaving;

    private long offers;
    private long frames;
    private long credit;
    private boolean goodbyeIsDue;

    /** Whether the last write ran out of room, or something has been queued since. */
    private boolean busy;

    boolean isBusy() {
        return busy;
    }

    boolean isEmpty() {
        return !busy && offered.isEmpty();
    }

    /** How many frames the link has taken. */
    long frames() {
        return frames;
    }

    boolean isUnaccepted(Send send) {
        return offered.containsKey(send.number) || unannounced.contains(send);
    }

    boolean hasCreditFor(long size) {
        return Frames.eagerCost(size) <= credit;
    }

    void addCredit(long amount) {
        credit += amount;
    }

    void add(Send send) {
        unannounced.add(send);
        busy = true;
    }

    void signal(int kind, long offer, long number) {
        signals.add(new Signal(kind, offer, number));
        busy = true;
    }

    void sayGoodbye() {
        goodbyeIsDue = true;
        busy = true;
    }

    /** Puts a message on the link at once, if it is eager and nothing is ahead of it. */
    boolean trySendNow(FrameLink link, Context context, int tag, Region data) {
        return !busy && isEager(link, data.size()) && offerEager(link, context, tag, data);
    }

    /** Makes a send wait until the link has passed on what {@link #trySendNow} gave it. */
    void awaitFlush(Send send) {
        leaving = send;
        busy = true;
    }

    void completeIfFlushed(FrameLink link) {
        if (leaving != null && link.flush()) {
            leaving.complete();
            leaving = null;
        }
    }

    void onAccepted(long offer, long wanted) {
        Send send = offered.remove(offer);
        if (send != null) {
            send.wanted = wanted;
            streaming.add(send);
            busy = true;
        }
    }

    void onWithdrawn(long offer) {
        Send send = offered.remove(offer);
        if (send != null) {
            send.completeCancelled();
        }
    }

    void cancel(Send send) {
        if (unannounced.remove(send)) {
            send.completeCancelled();
        } else if (offered.containsKey(send.number)) {
            send.withdrawing = true;
            signal(Frames.WITHDRAW, send.number, 0);
        }
    }

    /** Removes the sends that no receive has accepted. */
    List<Send> takeUnaccepted() {
        List<Send> sends = new ArrayList<>(unannounced);
        sends.addAll(offered.values());
        unannounced.clear();
        offered.clear();
        return sends;
    }

    List<Send> takeAll() {
        List<Send> sends = takeUnaccepted();
        sends.addAll(streaming);
        if (leaving != null) {
            sends.add(leaving);
        }
        streaming.clear();
        signals.clear();
        leaving = null;
        busy = false;
        return sends;
    }

    /** Writes as much as the link takes, and returns whether anything moved. */
    boolean writeQueued(FrameLink link) {
        boolean moved = false;
        while (busy && link.flush()) {
            if (leaving != null) {
                leaving.complete();
                leaving = null;
            } else if (!writeNext(link)) {
                break;
            }
            moved = true;
        }
        return moved;
    }

    /** Returns false if the link is full. Announcements go before data, so a short message can pass a long one. */
    private boolean writeNext(FrameLink link) {
        if (!signals.isEmpty()) {
            Signal signal = signals.element();
            boolean written = offerSignal(link, signal.kind(), signal.offer(), signal.number());
            if (written) {
                signals.remove();
            }
            return written;
        } else if (!unannounced.isEmpty()) {
            return announce(link, unannounced.element());
        } else if (goodbyeIsDue) {
            goodbyeIsDue = !offerSignal(link, Frames.GOODBYE, 0, 0);
            return !goodbyeIsDue;
        } else if (!streaming.isEmpty()) {
            return stream(link, streaming.element());
        }
        busy = false;
        return true;
    }

    private boolean announce(FrameLink link, Send send) {
        if (!send.synchronous && isEager(link, send.data.size())) {
            if (!offerEager(link, send.context, send.tag, send.data)) {
                return false;
            }
            leaving = send;
        } else {
            address(send.context, send.tag);
            header.kind = Frames.OFFER;
            header.length = (int) Math.min(Frames.PREVIEW_BYTES, send.data.size());
            header.number = send.data.size();
            if (!offer(link, send.data, 0)) {
                return false;
            }
            send.number = ++offers;
            offered.put(send.number, send);
        }
        unannounced.remove();
        return true;
    }

    private boolean stream(FrameLink link, Send send) {
        header.kind = Frames.DATA;
        header.length = (int) Math.min(link.maxPayload(), send.wanted - send.sent);
        if (!offer(link, send.data, send.sent)) {
            return false;
        }
        send.sent += header.length;
        if (send.sent == send.wanted) {
            leaving = streaming.remove();
        }
        return true;
    }

    private boolean isEager(FrameLink link, long size) {
        return size <= Math.min(MAX_EAGER_BYTES, link.maxPayload()) && hasCreditFor(size);
    }

    private boolean offerEager(FrameLink link, Context context, int tag, Region data) {
        address(context, tag);
        header.kind = Frames.EAGER;
        header.length = (int) data.size();
        if (!offer(link, data, 0)) {
            return false;
        }
        credit -= Frames.eagerCost(data.size());
        return true;
    }

    private boolean offerSignal(FrameLink link, int kind, long context, long number) {
        header.kind = kind;
        header.length = 0;
        header.context = context;
        header.number = number;
        return offer(link, Region.EMPTY, 0);
    }

    private boolean offer(FrameLink link, Region data, long offset) {
        boolean taken = link.offer(header, data, offset);
        if (taken) {
            frames++;
        }
        return taken;
    }

    private void address(Context context, int tag) {
        header.context = context.id();
        header.source = context.rank();
        header.tag = tag;
    }
}
