package mpi.internal.link;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import jrun.net.Sockets;
import mpi.internal.data.Memory;
import mpi.internal.data.Region;

/** A link through a socket. Headers and payloads are padded to 8 bytes, so that elements can be copied in bulk. */
public final class StreamLink implements FrameLink {
    private static final int MAX_PAYLOAD = 128 << 10;
    private static final int HEADER_BYTES = padded(Header.BYTES);

    private final SocketChannel channel;
    private final Header header = new Header();

    /** At most one frame, of which the bytes from position to limit are unwritten. */
    private final Staging out = new Staging();

    /** The bytes from {@link #parsed} to position are undelivered. */
    private final Staging in = new Staging();

    private int parsed;

    public StreamLink(SocketChannel channel) {
        this.channel = channel;
        out.bytes.limit(0);
    }

    @Override
    public int maxPayload() {
        return MAX_PAYLOAD;
    }

    @Override
    public boolean offer(Header frame, Region data, long offset) {
        if (!flush()) {
            return false;
        }
        int frameBytes = HEADER_BYTES + padded(frame.length);
        out.reset(frameBytes);
        frame.write(out.bytes, 0);
        data.read(offset, out.memory, HEADER_BYTES, frame.length);
        out.bytes.limit(frameBytes);
        flush();
        return true;
    }

    @Override
    public boolean flush() {
        if (out.bytes.hasRemaining()) {
            try {
                channel.write(out.bytes);
            } catch (IOException closed) {
                // What the peer sent before may still be unread, so it is poll that reports the end.
                out.bytes.limit(0);
            }
        }
        return !out.bytes.hasRemaining();
    }

    @Override
    public boolean poll(Receiver receiver) throws IOException {
        int count = channel.read(in.bytes);
        if (count < 0) {
            throw new EOFException("the connection was closed");
        }
        if (count > 0) {
            makeRoomFor(deliver(receiver));
        }
        return count > 0;
    }

    @Override
    public SocketChannel channel() {
        return channel;
    }

    @Override
    public int beforeSleep(boolean wantsRoom) {
        return wantsRoom ? SelectionKey.OP_READ | SelectionKey.OP_WRITE : SelectionKey.OP_READ;
    }

    @Override
    public void afterSleep() {}

    @Override
    public void onSelected() {}

    /** Closing a TCP socket with unread input resets it, which throws away what it has yet to send. */
    @Override
    public boolean finish() {
        try {
            channel.shutdownOutput();
            return false;
        } catch (IOException closed) {
            return true;
        }
    }

    @Override
    public void close() {
        Sockets.closeQuietly(channel);
    }

    /** Delivers every whole frame, and returns the size of the next as far as it is known. */
    private int deliver(Receiver receiver) throws IOException {
        while (in.bytes.position() - parsed >= HEADER_BYTES) {
            header.read(in.bytes, parsed);
            if (header.length > MAX_PAYLOAD) {
                throw new ProtocolException("a frame of " + header.length + " bytes arrived");
            }
            int frameBytes = HEADER_BYTES + padded(header.length);
            if (in.bytes.position() - parsed < frameBytes) {
                return frameBytes;
            }
            receiver.onFrame(header, in.memory, parsed + HEADER_BYTES);
            parsed += frameBytes;
        }
        return HEADER_BYTES;
    }

    private void makeRoomFor(int frameBytes) {
        int undelivered = in.bytes.position() - parsed;
        if (undelivered == 0 || parsed + frameBytes > in.bytes.capacity()) {
            ByteBuffer old = in.bytes;
            in.reset(frameBytes);
            in.bytes.put(0, old, parsed, undelivered).position(undelivered);
            parsed = 0;
        }
    }

    private static int padded(int bytes) {
        return (bytes + Long.BYTES - 1) & -Long.BYTES;
    }

    /** A direct buffer that stays small until the link carries large frames. */
    private static final class Staging {
        private static final int INITIAL_BYTES = 4 << 10;

        ByteBuffer bytes = allocate(INITIAL_BYTES);
        Memory memory = Memory.of(bytes);

        /** Clears the buffer, or replaces it if it is too small. */
        void reset(int needed) {
            bytes.clear();
            if (needed > bytes.capacity()) {
                bytes = allocate(Math.min(4 * needed, HEADER_BYTES + MAX_PAYLOAD));
                memory = Memory.of(bytes);
            }
        }

        private static ByteBuffer allocate(int capacity) {
            return ByteBuffer.allocateDirect(capacity).order(ByteOrder.nativeOrder());
        }
    }
}
