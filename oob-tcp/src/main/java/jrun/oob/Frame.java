package jrun.oob;

import org.jspecify.annotations.Nullable;

/** The kinds of frame. A frame starts with its kind in one byte and the length of its payload in three. */
enum Frame {
    /** The payload is a whole message. */
    MESSAGE(1),
    /** The payload, four bytes, is the length of a message that follows in parts. */
    BEGIN(2),
    PART(3),
    HEARTBEAT(4),
    PAUSE(5),
    RESUME(6),
    /** The sender is closing the link, and waits for the receiver to close the connection. */
    GOODBYE(7);

    static final int HEADER_BYTES = Integer.BYTES;
    static final int MAX_PAYLOAD_BYTES = 256 << 10;

    private static final int LENGTH_BITS = 24;
    private static final Frame[] ALL = values();

    private final int code;

    Frame(int code) {
        this.code = code;
    }

    int header(int payloadBytes) {
        return code << LENGTH_BITS | payloadBytes;
    }

    static @Nullable Frame kindOf(int header) {
        for (Frame kind : ALL) {
            if (kind.code == header >>> LENGTH_BITS) {
                return kind;
            }
        }
        return null;
    }

    static int lengthOf(int header) {
        return header & ((1 << LENGTH_BITS) - 1);
    }
}
