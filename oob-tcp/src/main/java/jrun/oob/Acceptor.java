package jrun.oob;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.nio.channels.ServerSocketChannel;
import java.util.Optional;
import jrun.net.Sockets;
import org.jspecify.annotations.Nullable;

/** Leads callers from a listening socket into the {@link Lobby}. Network thread only, except where noted. */
@SuppressWarnings("FutureReturnValueIgnored")
final class Acceptor implements LastHandler {
    private static final long REST_NANOS = 100_000_000;

    private final Channel channel;
    private final Reactor reactor;
    private final Lobby lobby;
    private volatile @Nullable String failure;

    Acceptor(ServerSocketChannel socket, Reactor reactor, Lobby lobby) {
        this.channel = new NioServerSocketChannel(socket);
        this.reactor = reactor;
        this.lobby = lobby;
    }

    void start() {
        channel.pipeline().addLast("acceptor", this);
        reactor.register(channel);
    }

    void onTick() {
        lobby.onTick();
    }

    /** The last failure to accept. Any thread. */
    Optional<String> failure() {
        return Optional.ofNullable(failure);
    }

    void close() {
        channel.close();
        lobby.close();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object accepted) {
        lobby.admit((SocketChannel) accepted);
    }

    /** The caller is still in the kernel's queue, so trying again at once would spin. */
    @Override
    public void onFailure(Throwable cause) {
        String words = "cannot accept a connection: " + Sockets.describe(cause);
        if (!words.equals(failure)) {
            Trace.LOG.debug("{}", words);
        }
        failure = words;
        lobby.dismissMute(words);
        channel.config().setAutoRead(false);
        reactor.schedule(() -> channel.config().setAutoRead(true), REST_NANOS);
    }
}
