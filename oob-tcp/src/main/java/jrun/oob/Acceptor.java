package jrun.oob;

import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.ServerChannel;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.nio.channels.ServerSocketChannel;
import java.util.Optional;
import jrun.net.Sockets;
import org.jspecify.annotations.Nullable;

/** Passes callers from a listening socket to {@link PendingHandshakes}. Network thread only, except where noted. */
@SuppressWarnings("FutureReturnValueIgnored")
final class Acceptor extends ChannelInboundHandlerAdapter {
    private static final long RETRY_NANOS = 100_000_000;

    private final ServerChannel channel;
    private final Reactor reactor;
    private final PendingHandshakes pending;
    private volatile @Nullable String failure;

    /** Takes a socket that is bound already. */
    Acceptor(ServerSocketChannel socket, Reactor reactor, PendingHandshakes pending) {
        this.channel = new NioServerSocketChannel(socket);
        this.reactor = reactor;
        this.pending = pending;
    }

    void start() {
        pending.start();
        reactor.newServer()
                .channelFactory((ChannelFactory<ServerChannel>) () -> channel)
                .option(ChannelOption.AUTO_READ, false)
                .handler(this)
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel caller) {
                        pending.admit(caller);
                    }
                })
                .register();
    }

    void close() {
        channel.close();
        pending.close();
    }

    /** The last failure to accept. Any thread. */
    Optional<String> failure() {
        return Optional.ofNullable(failure);
    }

    /** The bootstrap completes the pipeline in a task of its own, which must run first. */
    @Override
    public void channelActive(ChannelHandlerContext context) {
        reactor.execute(() -> channel.config().setAutoRead(true));
    }

    /** The caller is still in the kernel's queue, so trying again at once would spin. */
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        String words = "cannot accept a connection: " + Sockets.describe(cause);
        if (!words.equals(failure)) {
            Trace.LOG.debug("{}", words);
        }
        failure = words;
        pending.dropSilent(words);
        channel.config().setAutoRead(false);
        reactor.schedule(() -> channel.config().setAutoRead(true), RETRY_NANOS);
    }
}
