package jrun.oob;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A network's open links, and what they share. Network thread only, except where noted. */
final class Links {
    /** Links stop reading above this much that the owner has yet to take, and read on at half of it. */
    static final long MAX_UNDELIVERED_BYTES = 4 << 20;

    private final Reactor reactor;
    private final Duration heartbeatTimeout;
    private final Set<TcpLink> open = new LinkedHashSet<>();
    private final Outbox.Packer packer = new Outbox.Packer();
    private final AtomicLong undeliveredBytes = new AtomicLong();
    private volatile boolean silenced;
    private @Nullable Runnable whenAllClosed;

    Links(Reactor reactor, Duration heartbeatTimeout) {
        this.reactor = reactor;
        this.heartbeatTimeout = heartbeatTimeout;
    }

    /** Makes a link of a connection that has passed the handshake. */
    Link add(int peer, Connection connection) {
        TcpLink link = new TcpLink(peer, connection, reactor, this, heartbeatTimeout);
        connection.handOver(link);
        open.add(link);
        return link;
    }

    void remove(TcpLink link) {
        open.remove(link);
        reportIfAllClosed();
    }

    Outbox.Packer packer() {
        return packer;
    }

    void onTick() {
        for (TcpLink link : List.copyOf(open)) {
            link.onTick();
        }
    }

    /** Calls the owner back, unless it has closed the network by then. Any thread. */
    void callBack(Runnable callback) {
        reactor.tellOwner(() -> {
            if (!silenced) {
                callback.run();
            }
        });
    }

    /** Ends all calls back. Any thread. */
    void silence() {
        silenced = true;
    }

    boolean isSilenced() {
        return silenced;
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
