package jrun.rml.link;

import java.util.ArrayDeque;
import java.util.Deque;
import jrun.oob.Connection;
import jrun.rml.Credit;

/** A link's messages that the peer has not acknowledged: those that the present connection has, and then the rest. */
final class ReplayQueue {
    static final long MAX_BYTES = 384 << 20;

    private final Deque<Queued> sent = new ArrayDeque<>();
    private final Deque<Queued> unsent = new ArrayDeque<>();
    private long acknowledged;
    private long bytes;

    @SuppressWarnings("ArrayRecordComponent") // They are handed over, and never compared.
    private record Queued(byte[] head, byte[] body) {
        int cost() {
            return Credit.cost(head.length + body.length);
        }
    }

    /** Returns false if there is no room for it. */
    boolean add(byte[] head, byte[] body) {
        Queued message = new Queued(head, body);
        unsent.add(message);
        bytes += message.cost();
        return bytes <= MAX_BYTES;
    }

    void sendTo(Connection connection) {
        for (Queued next = unsent.poll(); next != null; next = unsent.poll()) {
            sent.add(next);
            connection.send(next.head, next.body);
        }
    }

    long acknowledged() {
        return acknowledged;
    }

    /** The peer has the link's first {@code count} messages. Returns false if it cannot have. */
    boolean acknowledge(long count) {
        if (count < acknowledged || count > acknowledged + sent.size()) {
            return false;
        }
        for (; acknowledged < count; acknowledged++) {
            bytes -= sent.remove().cost();
        }
        return true;
    }

    /** What is still unacknowledged has to be sent again. */
    void rewind() {
        while (!sent.isEmpty()) {
            unsent.addFirst(sent.removeLast());
        }
    }

    void clear() {
        sent.clear();
        unsent.clear();
    }
}
