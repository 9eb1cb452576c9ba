package jrun.rml;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Matches the messages of one tag with receives, oldest first, and keeps those that no receive has asked for yet. */
final class Mailbox {
    static final long MAX_KEPT_BYTES = 64L << 20;

    /** What keeping a message costs beyond its payload, so that empty ones are bounded too. */
    private static final int OVERHEAD_BYTES = 128;

    private final List<Receive> receives = new ArrayList<>();
    private final Deque<Kept> kept = new ArrayDeque<>();
    private long keptBytes;

    /** Returns false if nobody wants the message and there is no room to keep it. */
    boolean deliver(int source, ByteBuffer payload) {
        for (Iterator<Receive> each = receives.iterator(); each.hasNext(); ) {
            Receive receive = each.next();
            if (receive.matches(source)) {
                if (!receive.persistent) {
                    each.remove();
                }
                receive.handler.onMessage(source, payload);
                return true;
            }
        }
        Kept message = new Kept(source, payload);
        if (keptBytes + message.cost() > MAX_KEPT_BYTES) {
            return false;
        }
        keptBytes += message.cost();
        kept.add(message);
        return true;
    }

    void post(int source, boolean persistent, Rml.Handler handler) {
        Receive receive = new Receive(source, persistent, handler);
        for (Kept message = take(receive); message != null; message = take(receive)) {
            handler.onMessage(message.source, message.payload);
            if (!persistent) {
                return;
            }
        }
        receives.add(receive);
    }

    private @Nullable Kept take(Receive receive) {
        for (Iterator<Kept> each = kept.iterator(); each.hasNext(); ) {
            Kept message = each.next();
            if (receive.matches(message.source)) {
                each.remove();
                keptBytes -= message.cost();
                return message;
            }
        }
        return null;
    }

    private record Receive(int source, boolean persistent, Rml.Handler handler) {
        boolean matches(int sender) {
            return source == Rml.ANY_SOURCE || source == sender;
        }
    }

    private record Kept(int source, ByteBuffer payload) {
        long cost() {
            return (long) payload.remaining() + OVERHEAD_BYTES;
        }
    }
}
