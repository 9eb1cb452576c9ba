package jrun.oob;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import jrun.net.Sockets;
import org.jspecify.annotations.Nullable;

/**
 * A link over one connection. The methods of {@link Link} run on the owner's thread and the rest on the network's.
 *
 * <p>Closing a socket with unread bytes resets it, which destroys what the peer has yet to receive. So a closing link
 * says goodbye, discards what arrives, and leaves it to the peer to close first.
 */
final class TcpLink implements Link, Connection.Handler, FrameDecoder.Sink {
    static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(3);

    /** What an undelivered message costs beside its bytes. */
    private static final int MESSAGE_BYTES = 32;

    private final int peer;
    private final Connection connection;
    private final Reactor reactor;
    private final Links links;
    private final Duration heartbeatTimeout;

    // Shared by both threads.
    private final Outbox outbox = new Outbox();
    private final AtomicBoolean drainRequested = new AtomicBoolean();
    private final Runnable drain = this::drain;
    private volatile State state = State.OPEN;

    // The owner's.
    private @Nullable Receiver receiver;
    private boolean sending = true;
    private boolean listening = true;

    // The network thread's.
    private final FrameDecoder decoder = new FrameDecoder(this);
    private final Pulse pulse;
    private List<byte[]> arrived = new ArrayList<>();
    private boolean reading = true;
    private boolean peerSaidGoodbye;
    private @Nullable Future<?> closeTimer;

    private enum State {
        OPEN,
        CLOSING,
        ENDED
    }

    TcpLink(int peer, Connection connection, Reactor reactor, Links links, Duration heartbeatTimeout) {
        this.peer = peer;
        this.connection = connection;
        this.reactor = reactor;
        this.links = links;
        this.heartbeatTimeout = heartbeatTimeout;
        this.pulse = new Pulse(heartbeatTimeout);
    }

    @Override
    public int peer() {
        return peer;
    }

    @Override
    public void start(Receiver receiver) {
        if (this.receiver != null) {
            throw new IllegalStateException("the link to peer " + peer + " was started twice");
        }
        this.receiver = receiver;
    }

    @Override
    public void send(byte[] head, byte[] body) {
        long length = (long) head.length + body.length;
        if (length > MAX_MESSAGE_BYTES) {
            throw new IllegalArgumentException("a message of " + length + " bytes; the limit is " + MAX_MESSAGE_BYTES);
        }
        if (!sending || state != State.OPEN) {
            return;
        }
        if (outbox.offer(head, body)) {
            requestDrain();
        } else {
            // Nothing may follow the message that was dropped.
            sending = false;
            reactor.execute(() -> end("the peer is not keeping up: over " + (Outbox.MAX_BYTES >> 20)
                    + " MiB of messages are waiting for it"));
        }
    }

    @Override
    public void pause(Runnable sent) {
        Runnable tell = () -> reactor.tellOwner(sent);
        outbox.signal(Frame.PAUSE, tell);
        if (!reactor.execute(() -> setPaused(true))) {
            outbox.discard();
        }
    }

    @Override
    public void resume() {
        outbox.signal(Frame.RESUME, null);
        reactor.execute(() -> setPaused(false));
    }

    @Override
    public void close() {
        sending = false;
        listening = false;
        reactor.execute(this::sayGoodbye);
    }

    @Override
    public void onBytes(ByteBuffer in) {
        if (state == State.ENDED) {
            in.position(in.limit());
            return;
        }
        pulse.onHeard();
        String ending = null;
        try {
            decoder.decode(in);
        } catch (ProtocolException e) {
            ending = "the peer broke the protocol with " + e.getMessage();
        }
        passOnArrivals();
        if (ending != null || peerSaidGoodbye) {
            end(ending != null ? ending : "the peer closed the link");
        }
    }

    @Override
    public void onMessage(byte[] message) {
        // A closing link reads on only for the peer's goodbye, which may have crossed its own.
        if (state == State.OPEN) {
            arrived.add(message);
        }
    }

    @Override
    public void onSignal(Frame signal) {
        if (signal == Frame.GOODBYE) {
            peerSaidGoodbye = true;
        } else if (signal != Frame.HEARTBEAT) {
            Trace.LOG.debug("peer {} {}", peer, signal == Frame.PAUSE ? "paused" : "resumed");
            pulse.setPeerPaused(signal == Frame.PAUSE);
            connection.keepAlive(heartbeatTimeout);
        }
    }

    @Override
    public void onWritable() {
        requestDrain();
    }

    @Override
    public void onEnded(@Nullable Throwable cause) {
        passOnArrivals();
        end(cause == null ? "the connection closed unexpectedly" : "the connection failed: " + Sockets.describe(cause));
    }

    void onTick() {
        Pulse.Verdict verdict = state == State.OPEN ? pulse.onTick(reading) : Pulse.Verdict.NOTHING;
        if (verdict == Pulse.Verdict.PEER_SILENT) {
            long millis = heartbeatTimeout.toMillis();
            end("nothing was heard from it for " + (millis % 1000 == 0 ? millis / 1000 + "s" : millis + "ms")
                    + " (--heartbeat-timeout)");
        } else if (verdict == Pulse.Verdict.SEND_HEARTBEAT && outbox.isEmpty()) {
            outbox.signal(Frame.HEARTBEAT, null);
            drain();
        }
    }

    void readOn() {
        setReading(true);
    }

    void sayGoodbye() {
        if (state == State.OPEN) {
            state = State.CLOSING;
            closeTimer = reactor.schedule(() -> end("the peer did not answer the goodbye"), CLOSE_TIMEOUT.toNanos());
            readOn();
            outbox.signal(Frame.GOODBYE, null);
            drain();
        }
    }

    private void setPaused(boolean paused) {
        pulse.setSelfPaused(paused);
        connection.keepAlive(heartbeatTimeout);
        drain();
    }

    private void setReading(boolean wanted) {
        if (reading != wanted) {
            reading = wanted;
            connection.setReading(wanted);
        }
    }

    private void requestDrain() {
        if (!drainRequested.getAndSet(true)) {
            reactor.execute(drain);
        }
    }

    private void drain() {
        drainRequested.set(false);
        if (state == State.ENDED) {
            outbox.discard();
        } else if (!outbox.isEmpty()) {
            pulse.onSent();
            outbox.drainTo(connection, links.packer());
            connection.flush();
        }
    }

    private void passOnArrivals() {
        if (arrived.isEmpty()) {
            return;
        }
        List<byte[]> batch = arrived;
        arrived = new ArrayList<>();
        if (!links.onReceived(cost(batch))) {
            setReading(false);
        }
        links.callBack(() -> deliver(batch));
    }

    private void deliver(List<byte[]> batch) {
        try {
            for (byte[] message : batch) {
                if (listening && !links.isSilenced()) {
                    receiver().onMessage(message);
                }
            }
        } finally {
            links.onDelivered(cost(batch));
        }
    }

    private void end(String reason) {
        State before = state;
        if (before == State.ENDED) {
            return;
        }
        state = State.ENDED;
        connection.close();
        outbox.discard();
        if (closeTimer != null) {
            closeTimer.cancel(false);
        }
        if (before == State.OPEN) {
            Trace.LOG.debug("link to peer {} lost: {}", peer, reason);
            links.callBack(() -> {
                if (listening) {
                    receiver().onLost(reason);
                }
            });
        } else {
            Trace.LOG.debug("link to peer {} closed", peer);
        }
        links.remove(this);
    }

    private Receiver receiver() {
        if (receiver == null) {
            throw new IllegalStateException("the link to peer " + peer + " was neither started nor closed");
        }
        return receiver;
    }

    private static long cost(List<byte[]> batch) {
        long bytes = 0;
        for (byte[] message : batch) {
            bytes += MESSAGE_BYTES + message.length;
        }
        return bytes;
    }
}
