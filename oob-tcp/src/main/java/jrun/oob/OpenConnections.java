package jrun.oob;

import io.netty.channel.Channel;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.netty.handler.ssl.SslHandler;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.SSLEngine;
import jrun.net.Tls;
import org.jspecify.annotations.Nullable;

/** A network's open connections, and what they share. Network thread only, except where noted. */
final class OpenConnections {
    /** Connections stop reading above this much that the owner has yet to take, and read on at half of it. */
    private static final long MAX_UNDELIVERED_BYTES = 4 << 20;

    private static final int MESSAGES_PER_FLUSH = 64;

    private final Reactor reactor;
    private final OobConfig config;
    private final LinkTiming timing;
    private final @Nullable Tls tls;
    private final Set<TcpConnection> open = new LinkedHashSet<>();
    private final AtomicLong undeliveredBytes = new AtomicLong();
    private @Nullable Runnable whenAllClosed;

    OpenConnections(Reactor reactor, OobConfig config, @Nullable Tls tls) {
        this.reactor = reactor;
        this.config = config;
        this.timing = config.timing();
        this.tls = tls;
    }

    /** Takes over a channel that has passed the handshake. */
    Connection add(int peer, boolean dialer, Channel channel) {
        TcpConnection connection = new TcpConnection(peer, dialer, channel, reactor, this, timing);
        open.add(connection);
        channel.pipeline().addLast("liveness", connection.newLivenessHandler());
        if (tls != null) {
            Encryption.add(channel, dialer ? tls.forDialer(config.name(), peer) : tls.forListener(peer, config.name()));
        }
        // From the socket up: bytes, frames, then messages and signals. The handshake passes on what it has not read.
        channel.pipeline()
                .addLast("flush", new FlushConsolidationHandler(MESSAGES_PER_FLUSH, true))
                .addLast("frames", Frame.newDecoder())
                .addLast("decoder", new MessageDecoder())
                .addLast("encoder", new MessageEncoder())
                .addLast("connection", connection)
                .remove(HandshakeHandler.class);
        return connection;
    }

    void remove(TcpConnection connection) {
        open.remove(connection);
        reportIfAllClosed();
    }

    void onTick() {
        for (TcpConnection connection : List.copyOf(open)) {
            connection.onTick();
        }
    }

    /** Counts bytes on their way to the owner, and says whether there is room for more. */
    boolean onReceived(long bytes) {
        return undeliveredBytes.addAndGet(bytes) <= MAX_UNDELIVERED_BYTES;
    }

    /** Counts bytes that the owner has taken. Owner's thread. */
    void onDelivered(long bytes) {
        long left = undeliveredBytes.addAndGet(-bytes);
        if (left <= MAX_UNDELIVERED_BYTES / 2 && left + bytes > MAX_UNDELIVERED_BYTES / 2) {
            reactor.execute(() -> open.forEach(TcpConnection::readOn));
        }
    }

    void closeAll(Runnable done) {
        whenAllClosed = done;
        for (TcpConnection connection : List.copyOf(open)) {
            connection.sayGoodbye();
        }
        reportIfAllClosed();
    }

    private void reportIfAllClosed() {
        if (whenAllClosed != null && open.isEmpty()) {
            whenAllClosed.run();
        }
    }

    /** Apart, so that no other job loads these classes. */
    private static final class Encryption {
        static void add(Channel channel, SSLEngine engine) {
            SslHandler handler = new SslHandler(engine);
            // A handshake that gets nowhere is silence like any other.
            handler.setHandshakeTimeoutMillis(0);
            channel.pipeline().addLast("tls", handler);
        }
    }
}
