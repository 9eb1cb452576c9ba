package jrun.oob;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.SocketChannelConfig;
import io.netty.channel.socket.nio.NioChannelOption;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import jdk.net.ExtendedSocketOptions;
import jrun.net.Addresses;
import org.jspecify.annotations.Nullable;

/** One TCP connection, which a handshake and then a link take turns to handle. Network thread only. */
// A write that fails is not reported: the read side reports the end, after all that the peer had sent.
@SuppressWarnings("FutureReturnValueIgnored")
final class Connection implements LastHandler, Outbox.Wire {
    private static final WriteBufferWaterMark WATER_MARK = new WriteBufferWaterMark(128 << 10, 256 << 10);
    private static final int KEEPALIVE_PROBES = 3;
    private static final int MAX_KEEPALIVE_SECONDS = 32_767;

    private final SocketChannel channel;
    private Handler handler;
    private boolean closed;

    /** Hears nothing once the connection is closed. */
    interface Handler {
        /** Takes some or all of the bytes, which are valid during this call only; the rest are offered again. */
        void onBytes(ByteBuffer in);

        default void onWritable() {}

        /** The connection ended by itself; with no cause, the peer closed it. */
        void onEnded(@Nullable Throwable cause);
    }

    Connection(SocketChannel channel, Handler handler) {
        this.channel = channel;
        this.handler = handler;
    }

    void register(Reactor reactor) {
        SocketChannelConfig config = channel.config();
        config.setRecvByteBufAllocator(reactor.readBuffer());
        config.setWriteBufferWaterMark(WATER_MARK);
        config.setTcpNoDelay(true);
        config.setConnectTimeoutMillis(0);
        config.setAutoClose(false);
        channel.pipeline().addLast("connection", this);
        reactor.register(channel);
    }

    void connect(InetSocketAddress target, Runnable connected) {
        channel.connect(target).addListener(result -> {
            if (!result.isSuccess()) {
                end(result.cause());
            } else if (!closed) {
                connected.run();
            }
        });
    }

    void handOver(Handler next) {
        handler = next;
    }

    String localAddress() {
        InetSocketAddress local = channel.localAddress();
        return local == null ? "" : Addresses.format(local.getAddress());
    }

    String remoteAddress() {
        InetSocketAddress remote = channel.remoteAddress();
        return remote == null ? "an unknown address" : Addresses.format(remote);
    }

    @Override
    public boolean isWritable() {
        return channel.isWritable();
    }

    @Override
    public void write(ByteBuffer bytes) {
        channel.write(Unpooled.wrappedBuffer(bytes));
    }

    @Override
    public void afterWrites(Runnable task) {
        channel.write(Unpooled.EMPTY_BUFFER).addListener(result -> task.run());
    }

    void flush() {
        channel.flush();
    }

    void send(ByteBuffer bytes) {
        write(bytes);
        flush();
    }

    void setReading(boolean reading) {
        channel.config().setAutoRead(reading);
    }

    /** Has the kernel end the connection once the peer's host has not answered for about {@code timeout}. */
    void keepAlive(Duration timeout) {
        if (!channel.isOpen()) {
            return;
        }
        int seconds = (int) Math.max(1, Math.min(MAX_KEEPALIVE_SECONDS, timeout.toSeconds() / (KEEPALIVE_PROBES + 1)));
        SocketChannelConfig config = channel.config();
        config.setOption(NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPIDLE), seconds);
        config.setOption(NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPINTERVAL), seconds);
        config.setOption(NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPCOUNT), KEEPALIVE_PROBES);
        config.setKeepAlive(true);
    }

    void close() {
        closed = true;
        channel.close();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf buffer = (ByteBuf) message;
        try {
            ByteBuffer in = buffer.nioBuffer();
            while (in.hasRemaining() && !closed) {
                handler.onBytes(in);
            }
        } finally {
            buffer.release();
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (!closed && channel.isWritable()) {
            handler.onWritable();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        end(null);
    }

    @Override
    public void onFailure(Throwable cause) {
        end(cause);
    }

    private void end(@Nullable Throwable cause) {
        if (!closed) {
            close();
            handler.onEnded(cause);
        }
    }
}
