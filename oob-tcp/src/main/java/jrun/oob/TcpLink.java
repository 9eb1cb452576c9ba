package jrun.oob;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelPromise;
import io.netty.channel.socket.nio.NioChannelOption;
import io.netty.handler.codec.CorruptedFrameException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import jdk.net.ExtendedSocketOptions;
import jrun.net.Sockets;
import org.jspecify.annotations.Nullable;

/**
 * A link, and the last handler of its connection. The methods of {@link Link} run on the owner's thread and the rest on
 * the network's.
 *
 * <p>Closing a socket with unread bytes resets it, which destroys what the peer has yet to receive. So a closing link
 * says goodbye, discards what arrives, and leaves it to the peer to close first.
 */
// A write that fails is not reported: the read side reports the end, after all that the peer had sent.
@SuppressWarnings("FutureReturnValueIgnored")
final class TcpLink extends ChannelDuplexHandler implements Link {
    static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(3);
    static final int MAX_UNSENT_BYTES = 128 << 20;

    /** What an undelivered message costs beside its bytes. */
    private static final int MESSAGE_BYTES = 32;

    private static final int KEEPALIVE_PROBES = 3;
    private static final int MAX_KEEPALIVE_SECONDS = 32_767;

    private final int peer;
    private final Channel channel;
    private final Reactor reactor;
    private final OpenLinks links;
    private final Duration heartbeatTimeout;

    private volatile State state = State.OPEN;

    // The owner's.
    private @Nullable Receiver receiver;
    private boolean sending = true;
    private boolean listening = true;

    // The network thread's.
    private final Heartbeat heartbeat;
    private List<byte[]> arrived = new ArrayList<>();
    private @Nullable Future<?> closeTimer;

    private enum State {
        OPEN,
        CLOSING,
        ENDED
    }

    TcpLink(int peer, Channel channel, Reactor reactor, OpenLinks links, Duration heartbeatTimeout) {
        this.peer = peer;
        this.channel = channel;
        this.reactor = reactor;
        this.links = links;
        this.heartbeatTimeout = heartbeatTimeout;
        this.heartbeat = new Heartbeat(heartbeatTimeout);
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
        if (sending && state == State.OPEN) {
            channel.writeAndFlush(Unpooled.wrappedBuffer(head, body));
            // Past the bound, the link is about to end.
            sending = channel.isWritable();
        }
    }

    @Override
    public void pause(Runnable sent) {
        if (!reactor.execute(() -> signalPause(Frame.PAUSE).addListener(result -> reactor.tellOwner(sent)))) {
            reactor.tellOwner(sent);
        }
    }

    @Override
    public void resume() {
        reactor.execute(() -> signalPause(Frame.RESUME));
    }

    @Override
    public void close() {
        sending = false;
        listening = false;
        reactor.execute(this::sayGoodbye);
    }

    @Override
    public void write(ChannelHandlerContext context, Object item, ChannelPromise promise) {
        heartbeat.onSent();
        context.write(item, promise);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object item) {
        if (item == Frame.GOODBYE) {
            end("the peer closed the link");
        } else if (item == Frame.PAUSE || item == Frame.RESUME) {
            Trace.LOG.debug("peer {} {}", peer, item == Frame.PAUSE ? "paused" : "resumed");
            heartbeat.setPeerPaused(item == Frame.PAUSE);
            keepAlive();
        } else if (item instanceof byte[] message && state == State.OPEN) {
            // A closing link reads on only for the peer's goodbye, which may have crossed its own.
            arrived.add(message);
        }
    }

    /** Comes after any bytes, so a long message on a slow network is no silence. */
    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        heartbeat.onHeard();
        passOnArrivals();
    }

    /** The first change is always that the bound has been passed. */
    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        end("the peer is not keeping up: over " + (MAX_UNSENT_BYTES >> 20) + " MiB of messages are waiting for it");
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        end("the connection closed unexpectedly");
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (cause instanceof CorruptedFrameException) {
            end("the peer broke the protocol with " + cause.getMessage());
        } else {
            end("the connection failed: " + Sockets.describe(cause));
        }
    }

    void onTick() {
        Heartbeat.Verdict verdict =
                state == State.OPEN ? heartbeat.onTick(channel.config().isAutoRead()) : Heartbeat.Verdict.NOTHING;
        if (verdict == Heartbeat.Verdict.PEER_SILENT) {
            long millis = heartbeatTimeout.toMillis();
            end("nothing was heard from it for " + (millis % 1000 == 0 ? millis / 1000 + "s" : millis + "ms")
                    + " (--heartbeat-timeout)");
        } else if (verdict == Heartbeat.Verdict.SEND_HEARTBEAT) {
            channel.writeAndFlush(Frame.HEARTBEAT);
        }
    }

    void readOn() {
        channel.config().setAutoRead(true);
    }

    void sayGoodbye() {
        if (state == State.OPEN) {
            state = State.CLOSING;
            closeTimer = reactor.schedule(() -> end("the peer did not answer the goodbye"), CLOSE_TIMEOUT.toNanos());
            readOn();
            channel.writeAndFlush(Frame.GOODBYE);
        }
    }

    private ChannelFuture signalPause(Frame signal) {
        heartbeat.setSelfPaused(signal == Frame.PAUSE);
        keepAlive();
        return channel.writeAndFlush(signal);
    }

    /** Has the kernel end the connection once the peer's host has not answered for about the heartbeat time-out. */
    private void keepAlive() {
        if (channel.isOpen()) {
            int seconds = (int)
                    Math.max(1, Math.min(MAX_KEEPALIVE_SECONDS, heartbeatTimeout.toSeconds() / (KEEPALIVE_PROBES + 1)));
            channel.setOption(NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPIDLE), seconds);
            channel.setOption(NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPINTERVAL), seconds);
            channel.setOption(NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPCOUNT), KEEPALIVE_PROBES);
            channel.setOption(ChannelOption.SO_KEEPALIVE, true);
        }
    }

    private void passOnArrivals() {
        if (arrived.isEmpty()) {
            return;
        }
        List<byte[]> batch = arrived;
        arrived = new ArrayList<>();
        if (!links.onReceived(cost(batch))) {
            channel.config().setAutoRead(false);
        }
        reactor.callBack(() -> deliver(batch));
    }

    private void deliver(List<byte[]> batch) {
        try {
            for (byte[] message : batch) {
                if (listening && !reactor.isSilenced()) {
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
        passOnArrivals();
        channel.close();
        if (closeTimer != null) {
            closeTimer.cancel(false);
        }
        if (before == State.OPEN) {
            Trace.LOG.debug("link to peer {} lost: {}", peer, reason);
            reactor.callBack(() -> {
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
