package jrun.oob;

/**
 * How many of a link's messages have arrived, over all of its connections.
 *
 * @param link the dialer's number for the link, which rises
 * @param connection its number for this connection, which rises within the link
 */
public record Receipt(Kind kind, int link, int connection, long received) {
    /** Why it is sent. */
    public enum Kind {
        /** The first thing on a connection. The peer sends again all that follows those messages. */
        GREETING,
        /** From the dialer, after what it has sent again or after a silence; then from the listener, in answer. */
        CAUGHT_UP,
        /** The peer need not keep those messages. */
        ACK
    }
}
