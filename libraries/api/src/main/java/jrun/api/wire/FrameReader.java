package jrun.api.wire;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import org.jspecify.annotations.Nullable;

/** Cuts a stream into frames. After each {@link #fill}, call {@link #next} until it returns null. */
public final class FrameReader {
    private static final int INITIAL_BYTES = 4 << 10;

    /** A buffer that grew past this for one large frame is given back. */
    private static final int KEPT_BYTES = 256 << 10;

    /** Its unread bytes lie between position and limit. */
    private ByteBuffer buffer = ByteBuffer.allocate(INITIAL_BYTES).flip();

    private int awaitedFrameBytes;

    /** Makes a reader for one stream. */
    public FrameReader() {}

    /** Reads once, and returns the number of bytes read, or -1 at the end of the stream. */
    public int fill(ReadableByteChannel channel) throws IOException {
        if (awaitedFrameBytes > buffer.capacity()) {
            buffer = ByteBuffer.allocate(awaitedFrameBytes + INITIAL_BYTES).put(buffer);
        } else if (!buffer.hasRemaining() && buffer.capacity() > KEPT_BYTES) {
            buffer = ByteBuffer.allocate(INITIAL_BYTES);
        } else if (buffer.position() == 0) {
            buffer.position(buffer.limit()).limit(buffer.capacity());
        } else {
            buffer.compact();
        }
        try {
            return channel.read(buffer);
        } finally {
            buffer.flip();
        }
    }

    /** Returns the next whole body, which is valid until the next {@link #fill}, or null if there is none yet. */
    public @Nullable ByteBuffer next() throws ProtocolException {
        awaitedFrameBytes = 0;
        if (buffer.remaining() < Integer.BYTES) {
            return null;
        }
        int length = buffer.getInt(buffer.position());
        if (length < 1 || length > Wire.MAX_FRAME_BYTES) {
            throw new ProtocolException("a frame of " + length + " bytes; the limit is " + Wire.MAX_FRAME_BYTES);
        }
        if (buffer.remaining() < Integer.BYTES + length) {
            awaitedFrameBytes = Integer.BYTES + length;
            return null;
        }
        int start = buffer.position() + Integer.BYTES;
        buffer.position(start + length);
        return buffer.slice(start, length);
    }
}
