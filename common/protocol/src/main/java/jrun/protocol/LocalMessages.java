package jrun.protocol;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jrun.protocol.json.Json;
import jrun.rml.Names;

/**
 * The messages under way between endpoints that share a thread, as the launcher and its own host's daemon do. They stay
 * objects, since the first use of JSON would be a tenth of a launch on one host. rml carries a ticket for each, and so
 * still decides their order. Only the last words of a daemon whose link has closed are never taken.
 */
public final class LocalMessages {
    /** Where a message in JSON has its length. */
    private static final int TICKET = -1;

    /** With assertions on, as in tests, a sender that changes a message is caught. */
    private static final boolean CHECKED = LocalMessages.class.desiredAssertionStatus();

    private final Map<Long, Kept> underWay = new HashMap<>();
    private Names endpoints = Names.NONE;
    private long issued;

    private record Kept(Message message, Optional<ByteBuffer> asSent) {
        static Kept of(Message message) {
            return new Kept(
                    message, CHECKED ? Optional.of(ByteBuffer.wrap(Json.toMessage(message))) : Optional.empty());
        }

        Message unchanged() {
            assert of(message).asSent.equals(asSent) : "changed after it was sent: " + message.getClass();
            return message;
        }
    }

    public void addEndpoint(int name) {
        endpoints = endpoints.plus(List.of(name));
    }

    boolean reaches(int endpoint) {
        return endpoints.contains(endpoint);
    }

    /** Returns the ticket, which is good for one {@link #take}. */
    byte[] put(Message message) {
        underWay.put(++issued, Kept.of(message));
        return ByteBuffer.allocate(Integer.BYTES + Long.BYTES)
                .putInt(TICKET)
                .putLong(issued)
                .array();
    }

    /** Empty if the payload is no ticket. */
    Optional<Message> take(int source, ByteBuffer payload) {
        return reaches(source) && payload.getInt(0) == TICKET
                ? Optional.ofNullable(underWay.remove(payload.getLong(Integer.BYTES)))
                        .map(Kept::unchanged)
                : Optional.empty();
    }
}
