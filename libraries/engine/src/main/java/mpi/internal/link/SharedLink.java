package mpi.internal.link;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import jrun.net.Sockets;
import mpi.internal.data.Region;
import org.jspecify.annotations.Nullable;

/**
 * A link through two {@link RingBuffer}s. The socket beside them carries no data: a byte on it wakes a rank that
 * sleeps, and its end tells that the rank is gone.
 */
public final class SharedLink implements FrameLink {
    private static final int MAX_PAYLOAD = 32 << 10;
    private static final int SELF_BULK_BYTES = 128 << 10;

    // Values of the sleep flag; each includes those before it.
    private static final int AWAKE = 0;
    private static final int WAKE_FOR_FRAMES = 1;
    private static final int WAKE_FOR_ROOM = 2;

    private final RingBuffer in;
    private final RingBuffer out;
    private final @Nullable SocketChannel wakeUps;
    private final ByteBuffer signalBytes = ByteBuffer.allocateDirect(64);
    private final Header header = new Header();
    private boolean peerHasClosed;

    private SharedLink(ByteBuffer in, ByteBuffer out, @Nullable SocketChannel wakeUps) {
        this.in = new RingBuffer(in);
        this.out = new RingBuffer(out);
        this.wakeUps = wakeUps;
    }

    /** How much zeroed memory two ranks must share for rings with that much bulk area, which is a power of two. */
    public static int sizeFor(int bulkBytes) {
        return 2 * RingBuffer.sizeFor(bulkBytes);
    }

    /** The two ranks pass opposite values of {@code first}. */
    public static FrameLink over(ByteBuffer shared, boolean first, SocketChannel wakeUps) {
        int half = shared.capacity() / 2;
        return new SharedLink(shared.slice(first ? 0 : half, half), shared.slice(first ? half : 0, half), wakeUps);
    }

    public static FrameLink toSelf() {
        ByteBuffer ring = ByteBuffer.allocateDirect(RingBuffer.sizeFor(SELF_BULK_BYTES));
        return new SharedLink(ring, ring, null);
    }

    @Override
    public int maxPayload() {
        return Math.min(MAX_PAYLOAD, out.bulkBytes() / 4);
    }

    @Override
    public boolean offer(Header frame, Region data, long offset) {
        if (!out.offer(frame, data, offset)) {
            return false;
        }
        wakePeer(WAKE_FOR_FRAMES);
        return true;
    }

    @Override
    public boolean flush() {
        return true;
    }

    @Override
    public boolean poll(Receiver receiver) throws IOException {
        if (in.poll(header, receiver)) {
            wakePeer(WAKE_FOR_ROOM);
            return true;
        }
        if (peerHasClosed) {
            throw new EOFException("the connection was closed");
        }
        return false;
    }

    @Override
    public @Nullable SocketChannel channel() {
        return wakeUps;
    }

    @Override
    public int beforeSleep(boolean wantsRoom) {
        in.setSleepFlag(wantsRoom ? WAKE_FOR_ROOM : WAKE_FOR_FRAMES);
        return SelectionKey.OP_READ;
    }

    @Override
    public void afterSleep() {
        in.setSleepFlag(AWAKE);
    }

    @Override
    public void onSelected() {
        try {
            peerHasClosed |= wakeUps != null && wakeUps.read(signalBytes.clear()) < 0;
        } catch (IOException reset) {
            peerHasClosed = true;
        }
    }

    @Override
    public boolean finish() {
        return true;
    }

    @Override
    public void close() {
        Sockets.closeQuietly(wakeUps);
    }

    private void wakePeer(int reason) {
        if (wakeUps != null && out.sleepFlag() >= reason) {
            out.setSleepFlag(AWAKE);
            try {
                wakeUps.write(signalBytes.clear().limit(1));
            } catch (IOException closed) {
                peerHasClosed = true;
            }
        }
    }
}
