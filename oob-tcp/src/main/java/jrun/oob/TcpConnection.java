package jrun.oob;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.nio.NioChannelOption;
import io.netty.handler.codec.CorruptedFrameException;
import io.netty.util.concurrent.Future;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import jdk.net.ExtendedSocketOptions;
import jrun.net.Sockets;
import org.jspecify.annotations.Nullable;

/**
 * A connection, and the last handler of its pipeline. The methods of {@link Connection} run on the owner's thread and
 * the rest on the network's.
 *
 * <p>Closing a socket with unread bytes resets it, which destroys what the peer has yet to receive. So a closing
 * connection says goodbye, discards what arrives, and leaves it to the peer to close first.
 */
// A write that fails is not reported: the read side reports the end, after all that the peer had sent.
@SuppressWarnings("FutureReturnValueIgnored")
final class TcpConnection extends ChannelInboundHandlerAdapter implements Connection {
    static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(3);

    /** What anything undelivered costs beside its bytes. */
    private static final int ITEM_BYTES = 32;

    private static final int MAX_KEEPALIVE_PROBES = 100;
    private static final int MAX_KEEPALIVE_SECONDS = 32_767;

    private final int peer;
    private final Channel channel;
    private final InetSocketAddress local;
    private final InetSocketAddress remote;
    private final Reactor reactor;
    private final OpenConnections all;
    private final LinkTiming timing;
    private volatile State state = State.OPEN;

    // The owner's.
    private @Nullable Receiver receiver;
    private boolean wanted = true;

    // The network thread's.
    private final Heartbeat heartbeat;
    private final ChannelFutureListener onWritten = this::onWritten;
    private List<Consumer<Receiver>> arrived = new ArrayList<>();
    private long arrivedBytes;
    private boolean silent;
    private @Nullable Throwable writeFailure;
    private @Nullable Future<?> closeTimer;

    private enum State {
        OPEN,
        CLOSING,
        ENDED
    }

    TcpConnection(int peer, boolean dialer, Channel channel, Reactor reactor, OpenConnections all, LinkTiming timing) {
        this.peer = peer;
        this.channel = channel;
        this.local = (InetSocketAddress) channel.localAddress();
        this.remote = (InetSocketAddress) channel.remoteAddress();
        this.reactor = reactor;
        this.all = all;
        this.timing = timing;
        this.heartbeat = new Heartbeat(dialer);
    }

    @Override
    public int peer() {
        return peer;
    }

    @Override
    public InetSocketAddress remoteAddress() {
        return remote;
    }

    @Override
    public String describeMtu() {
        return Sockets.describeMtu(local.getAddress());
    }

    @Override
    public void start(Receiver receiver) {
        if (this.receiver != null) {
            throw new IllegalStateException("the connection to peer " + peer + " was started twice");
        }
        this.receiver = receiver;
    }

    @Override
    public void send(byte[] head, byte[] body) {
        if (wanted && state == State.OPEN) {
            write(Unpooled.wrappedBuffer(head, body));
        }
    }

    @Override
    public void send(Receipt receipt) {
        if (wanted && state == State.OPEN) {
            write(receipt);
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
        wanted = false;
        reactor.execute(this::sayGoodbye);
    }

    @Override
    public void abort() {
        wanted = false;
        reactor.execute(() -> end(Ending.BROKEN, "it was given up"));
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object item) {
        if (item == Frame.GOODBYE) {
            end(Ending.FINAL, "the peer closed the link");
        } else if (item == Frame.PAUSE || item == Frame.RESUME) {
            boolean paused = item == Frame.PAUSE;
            Trace.LOG.debug("peer {} {}", peer, paused ? "paused" : "resumed");
            heartbeat.setPeerPaused(paused);
            keepAlive();
            onArrived(0, to -> to.onPause(paused));
        } else if (item instanceof byte[] message) {
            onArrived(message.length, to -> to.onMessage(message));
        } else if (item instanceof Receipt receipt) {
            onArrived(0, to -> to.onReceipt(receipt));
        }
    }

    /** For the front of the pipeline. Any byte is a sign of life, so a long message on a slow network is no silence. */
    ChannelInboundHandlerAdapter newLivenessHandler() {
        return new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object bytes) {
                heartbeat.onHeard();
                context.fireChannelRead(bytes);
            }
        };
    }

    /** This also follows a reset, which is no sign of life. */
    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        noteSilence();
        passOnArrivals();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        // A broken pipe is what a write gets after a real hang-up.
        if (writeFailure == null || Sockets.describe(writeFailure).contains("Broken pipe")) {
            end(Ending.HUNG_UP, "the connection closed unexpectedly");
        } else {
            exceptionCaught(context, writeFailure);
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (cause instanceof CorruptedFrameException) {
            end(Ending.FINAL, "the peer broke the protocol with " + cause.getMessage());
        } else {
            String words = Sockets.describe(cause);
            end(words.contains("timed out") ? Ending.TIMED_OUT : Ending.BROKEN, "the connection failed: " + words);
        }
    }

    void onTick() {
        if (state == State.OPEN) {
            if (heartbeat.onTick(channel.config().isAutoRead())) {
                write(Frame.HEARTBEAT);
            }
            noteSilence();
            passOnArrivals();
        }
    }

    void readOn() {
        channel.config().setAutoRead(true);
    }

    void sayGoodbye() {
        if (state == State.OPEN) {
            state = State.CLOSING;
            closeTimer = reactor.schedule(
                    () -> end(Ending.FINAL, "the peer did not answer the goodbye"), CLOSE_TIMEOUT.toNanos());
            readOn();
            write(Frame.GOODBYE);
        }
    }

    private void noteSilence() {
        boolean now = heartbeat.isPeerSilent();
        if (now != silent) {
            silent = now;
            onArrived(0, to -> to.onSilence(now));
        }
    }

    private ChannelFuture signalPause(Frame signal) {
        heartbeat.setSelfPaused(signal == Frame.PAUSE);
        keepAlive();
        return write(signal);
    }

    private ChannelFuture write(Object item) {
        return channel.writeAndFlush(item).addListener(onWritten);
    }

    /** The kernel tells an error once. If a write has had it, the read that follows looks like a hang-up. */
    private void onWritten(Future<?> result) {
        if (writeFailure == null) {
            writeFailure = result.cause();
        }
    }

    /** Has the kernel end the connection once the peer's host has not answered for about the heartbeat time-out. */
    private void keepAlive() {
        if (channel.isOpen()) {
            long total = timing.timeout().toSeconds();
            int seconds = (int) Math.min(MAX_KEEPALIVE_SECONDS, total / MAX_KEEPALIVE_PROBES + 1);
            int probes = (int) Math.max(1, Math.min(MAX_KEEPALIVE_PROBES, total / seconds));
            channel.setOption(NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPIDLE), seconds);
            channel.setOption(NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPINTERVAL), seconds);
            channel.setOption(NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPCOUNT), probes);
            channel.setOption(ChannelOption.SO_KEEPALIVE, true);
        }
    }

    /** A closing connection reads on only for the peer's goodbye, which may have crossed its own. */
    private void onArrived(int bytes, Consumer<Receiver> delivery) {
        if (state == State.OPEN) {
            arrived.add(delivery);
            arrivedBytes += ITEM_BYTES + bytes;
        }
    }

    private void passOnArrivals() {
        if (arrived.isEmpty()) {
            return;
        }
        List<Consumer<Receiver>> batch = arrived;
        long bytes = arrivedBytes;
        arrived = new ArrayList<>();
        arrivedBytes = 0;
        if (!all.onReceived(bytes)) {
            channel.config().setAutoRead(false);
        }
        reactor.callBack(() -> deliver(batch, bytes));
    }

    private void deliver(List<Consumer<Receiver>> batch, long bytes) {
        try {
            for (Consumer<Receiver> delivery : batch) {
                if (wanted && !reactor.isSilenced()) {
                    delivery.accept(Objects.requireNonNull(receiver, "a connection was neither started nor closed"));
                }
            }
        } finally {
            all.onDelivered(bytes);
        }
    }

    private void end(Ending ending, String reason) {
        if (state == State.ENDED) {
            return;
        }
        Trace.LOG.debug("connection to peer {} ended: {}", peer, reason);
        onArrived(0, to -> to.onEnded(ending, reason));
        state = State.ENDED;
        passOnArrivals();
        if (ending == Ending.BROKEN && channel.isOpen()) {
            channel.setOption(ChannelOption.SO_LINGER, 0);
        }
        // From below TLS, which would first wait to send a goodbye of its own.
        ChannelHandlerContext first = channel.pipeline().firstContext();
        if (first != null) {
            first.close();
        }
        if (closeTimer != null) {
            closeTimer.cancel(false);
        }
        all.remove(this);
    }
}
