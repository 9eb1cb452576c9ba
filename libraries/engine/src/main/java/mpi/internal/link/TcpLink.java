package mpi.internal.link;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import jrun.net.Sockets;
import mpi.internal.data.Region;
import org.jspecify.annotations.Nullable;

/**
 * A link that outlasts its TCP connections. Each side counts the bytes that it has received, tells the count in every
 * frame, and keeps what it has sent until the other's count covers it. On a new connection both first say their counts,
 * and then go on from there, be it in the middle of a frame.
 *
 * <p>It makes no connections, and never gives up by itself. That is for the connector, which may ask for {@link
 * #state}, {@link #received} and {@link #acknowledged} on its own thread.
 */
public final class TcpLink implements FrameLink {
    /** How the link's latest connection stands. */
    public enum State {
        CONNECTED,
        /** The connection met an error, as on a reset. */
        BROKEN,
        /** The other end closed the connection in good order but not the link, as the kernel does for a dead rank. */
        HUNG_UP,
        /** The link itself is over. */
        CLOSED
    }

    // The link's own kinds of frame. The first only carries the count, and the second is a side's last.
    private static final int HEARTBEAT = 254;
    private static final int END = 255;

    private static final int MIN_WINDOW = 512 << 10;

    /** As much as Linux lets a socket hold unacknowledged, by default. */
    private static final int MAX_WINDOW = 4 << 20;

    private final int window;
    private final long heartbeatNanos;
    private final Selector connector;
    private final ReplayBuffer out;
    private final FrameDecoder in = new FrameDecoder();
    private final Header header = new Header();
    private final Header ownFrame = new Header();

    // The first bytes of a connection, each way.
    private final ByteBuffer ownCount = ByteBuffer.allocate(Long.BYTES);
    private final ByteBuffer peerCount = ByteBuffer.allocate(Long.BYTES);

    private volatile State state = State.CONNECTED;
    private @Nullable PeerSocket socket;
    private boolean writeHasFailed;
    private boolean hasUnwritten;
    private boolean finished;

    private volatile long received;
    private long reported;

    // Positions in what is sent: the end of the last frame that was offered, and the most that a kernel has had.
    private long offered;
    private long flushed;

    private long endAtLastTime;
    private long lastSentNanos = System.nanoTime();

    /**
     * @param budget how much to keep unacknowledged, within limits; both sides must give the same
     * @param connector is woken when the connection is lost
     */
    public TcpLink(PeerSocket first, ChunkPool pool, int budget, long heartbeatNanos, Selector connector) {
        this.socket = first;
        this.out = new ReplayBuffer(pool);
        this.window = Math.max(MIN_WINDOW, Math.min(MAX_WINDOW, budget));
        this.heartbeatNanos = heartbeatNanos;
        this.connector = connector;
    }

    public State state() {
        return state;
    }

    public long received() {
        return received;
    }

    public long acknowledged() {
        return out.acknowledged();
    }

    /** Goes on over another connection, whatever has become of the last. */
    public void resume(PeerSocket next) {
        discardConnection();
        socket = next;
        writeHasFailed = false;
        ownCount.clear().putLong(0, received);
        peerCount.clear();
        state = State.CONNECTED;
        write();
    }

    /** Sends a heartbeat if nothing else has been sent for a while. Call it several times a second. */
    public void onTime(long nowNanos) {
        if (write() && out.end() == endAtLastTime && nowNanos - lastSentNanos >= heartbeatNanos) {
            sendHeartbeat();
        }
        if (out.end() != endAtLastTime) {
            endAtLastTime = out.end();
            lastSentNanos = nowNanos;
        }
    }

    @Override
    public int maxPayload() {
        return StreamFormat.MAX_PAYLOAD;
    }

    @Override
    public boolean offer(Header frame, Region data, long offset) {
        if (!write() || out.size() + StreamFormat.sizeOf(frame) > window) {
            return false;
        }
        offered = out.end() + StreamFormat.sizeOf(frame);
        send(frame, data, offset);
        return true;
    }

    @Override
    public boolean flush() {
        return flushed >= offered || write() || out.acknowledged() >= offered;
    }

    @Override
    public boolean poll(Receiver receiver) throws IOException {
        boolean moved = false;
        for (PeerSocket from = socket; from != null; from = from.hasUnread() ? from : null) {
            if (!(peerCount.hasRemaining() ? readCount(from) : readFrames(from, receiver))) {
                break;
            }
            moved = true;
        }
        if (received - reported >= window / 4) {
            sendOwn(HEARTBEAT);
        } else if (hasUnwritten || ownCount.hasRemaining()) {
            write();
        }
        return moved;
    }

    @Override
    public @Nullable SocketChannel channel() {
        return socket == null ? null : socket.channel();
    }

    /** Room in the window comes with a frame, so only a full socket is a reason to wait for more than input. */
    @Override
    public int beforeSleep(boolean wantsRoom) {
        return hasUnwritten ? SelectionKey.OP_READ | SelectionKey.OP_WRITE : SelectionKey.OP_READ;
    }

    @Override
    public void afterSleep() {}

    @Override
    public void onSelected() {}

    /** The peer answers with an end of its own, and only that shows that it has everything. */
    @Override
    public boolean finish() {
        if (!finished && state != State.CLOSED) {
            finished = true;
            sendOwn(END);
        }
        return false;
    }

    @Override
    public void close() {
        Sockets.closeQuietly(channel());
        socket = null;
        out.clear();
        state = State.CLOSED;
    }

    private boolean readCount(PeerSocket from) throws ProtocolException {
        int count = read(from, peerCount);
        if (!peerCount.hasRemaining()) {
            out.rewindTo(peerCount.getLong(0));
            // The peer takes a connection to work only once something more than the count has come through it.
            sendHeartbeat();
            write();
        }
        return count > 0;
    }

    private boolean readFrames(PeerSocket from, Receiver receiver) throws IOException {
        int count = read(from, in.room());
        if (count == 0) {
            return false;
        }
        received = received() + count;
        while (in.next(header)) {
            out.acknowledge(in.acknowledgement());
            if (header.kind == END) {
                throw new EOFException("the connection was closed");
            } else if (header.kind != HEARTBEAT) {
                receiver.onFrame(header, in.memory(), in.payloadAt());
            }
        }
        return true;
    }

    /** Returns how many bytes it got. If the connection has ended, it keeps none. */
    private int read(PeerSocket from, ByteBuffer to) {
        int start = to.position();
        State next = State.BROKEN;
        try {
            int count = from.read(to);
            if (count >= 0) {
                return count;
            }
            // The kernel reports a reset once, so after a failed write it looks like an orderly end.
            next = writeHasFailed ? State.BROKEN : State.HUNG_UP;
        } catch (IOException broken) {
            to.position(start);
        }
        discardConnection();
        state = next;
        connector.wakeup();
        return 0;
    }

    /** A peer that is stopped acknowledges nothing, so heartbeats too must keep to the window. */
    private void sendHeartbeat() {
        if (out.size() < window) {
            sendOwn(HEARTBEAT);
        }
    }

    private void sendOwn(int kind) {
        ownFrame.kind = kind;
        send(ownFrame, Region.EMPTY, 0);
    }

    private void send(Header frame, Region data, long offset) {
        reported = received;
        out.append(frame, data, offset, reported);
        write();
    }

    /** Returns whether there is a connection, and it has taken everything. */
    private boolean write() {
        PeerSocket to = socket;
        if (to == null || writeHasFailed) {
            return false;
        }
        boolean resumed = !peerCount.hasRemaining();
        try {
            hasUnwritten = !to.write(ownCount) || (resumed && !out.writeTo(to));
        } catch (IOException broken) {
            // What the peer sent before may still be unread, so it is poll that ends the connection.
            writeHasFailed = true;
            hasUnwritten = false;
            return false;
        }
        if (hasUnwritten || !resumed) {
            return false;
        }
        flushed = out.end();
        return true;
    }

    /** Resets it, or the kernel would go on sending into a dead path for minutes. */
    private void discardConnection() {
        SocketChannel channel = channel();
        socket = null;
        hasUnwritten = false;
        if (channel != null) {
            try {
                channel.setOption(StandardSocketOptions.SO_LINGER, 0);
            } catch (IOException alreadyReset) {
                // Closing is all that is left.
            }
            Sockets.closeQuietly(channel);
        }
    }
}
