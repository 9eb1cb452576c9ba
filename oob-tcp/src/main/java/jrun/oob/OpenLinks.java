package jrun.oob;

import io.netty.channel.Channel;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.handler.flush.FlushConsolidationHandler;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A network's open links, and what they share. Network thread only, except where noted. */
final class OpenLinks {
    /** Links stop reading above this much that the owner has yet to take, and read on at half of it. */
    private static final long MAX_UNDELIVERED_BYTES = 4 << 20;

    private static final int MESSAGES_PER_FLUSH = 64;

    private final Reactor reactor;
    private final Duration heartbeatTimeout;
    private final Set<TcpLink> open = new LinkedHashSet<>();
    private final AtomicLong undeliveredBytes = new AtomicLong();
    private @Nullable Runnable whenAllClosed;

    OpenLinks(Reactor reactor, Duration heartbeatTimeout) {
        this.reactor = reactor;
        this.heartbeatTimeout = heartbeatTimeout;
    }

    /** Makes a link of a connection that has passed the handshake. */
    Link add(int peer, Channel channel) {
        TcpLink link = new TcpLink(peer, channel, reactor, this, heartbeatTimeout);
        open.add(link);
        channel.config().setWriteBufferWaterMark(new WriteBufferWaterMark(0, TcpLink.MAX_UNSENT_BYTES));
        // From the socket up: bytes, frames, then messages and signals. The handshake passes on what it has not read.
        channel.pipeline()
                .addLast("flush", new FlushConsolidationHandler(MESSAGES_PER_FLUSH, true))
                .addLast("frames", Frame.newDecoder())
                .addLast("decoder", new MessageDecoder())
                .addLast("encoder", new MessageEncoder())
                .addLast("link", link)
                .remove(HandshakeHandler.class);
        return link;
    }

    void remove(TcpLink link) {
        open.remove(link);
        reportIfAllClosed();
    }

    void onTick() {
        for (TcpLink link : List.copyOf(open)) {
            link.onTick();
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
            reactor.execute(() -> open.forEach(TcpLink::readOn));
        }
    }

    void closeAll(Runnable done) {
        whenAllClosed = done;
        for (TcpLink link : List.copyOf(open)) {
            link.sayGoodbye();
        }
        reportIfAllClosed();
    }

    private void reportIfAllClosed() {
        if (whenAllClosed != null && open.isEmpty()) {
            whenAllClosed.run();
        }
    }
}
