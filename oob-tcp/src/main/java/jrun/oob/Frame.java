package jrun.oob;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandler;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.CorruptedFrameException;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import java.nio.ByteOrder;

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
    GOODBYE(7),
    /** The payload is a {@link Receipt}. */
    RECEIPT(8);

    static final int RECEIPT_BYTES = 1 + 2 * Integer.BYTES + Long.BYTES;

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

    static Frame kindOf(int header) {
        for (Frame kind : ALL) {
            if (kind.code == header >>> LENGTH_BITS) {
                return kind;
            }
        }
        throw new CorruptedFrameException("a frame of unknown kind, with header " + Integer.toHexString(header));
    }

    /** Cuts a stream into frames, each with its header. A bad header is refused without waiting for its payload. */
    static ChannelHandler newDecoder() {
        ByteToMessageDecoder decoder =
                new LengthFieldBasedFrameDecoder(HEADER_BYTES + MAX_PAYLOAD_BYTES, 0, HEADER_BYTES) {
                    @Override
                    protected long getUnadjustedFrameLength(
                            ByteBuf bytes, int offset, int fieldBytes, ByteOrder order) {
                        int header = bytes.getInt(offset);
                        int length = header - kindOf(header).header(0);
                        if (length > MAX_PAYLOAD_BYTES) {
                            throw new CorruptedFrameException(
                                    "a frame of " + length + " bytes; the limit is " + MAX_PAYLOAD_BYTES);
                        }
                        return length;
                    }
                };
        // The usual one copies a large frame with each read that adds to it.
        decoder.setCumulator(ByteToMessageDecoder.COMPOSITE_CUMULATOR);
        return decoder;
    }
}
