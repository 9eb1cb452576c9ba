package mpi.internal.engine;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import jrun.net.Sockets;
import mpi.internal.Failure;
import mpi.internal.link.FrameLink;
import mpi.internal.link.PeerSocket;
import mpi.internal.link.SharedLink;
import mpi.internal.link.TcpLink;
import org.jspecify.annotations.Nullable;

/**
 * Moves frames on all of a rank's links, and lets threads sleep until there are more. Every method needs the engine's
 * lock. One sleeper sits in the selector; any others wait for it to return.
 */
final class Poller {
    /** Up to this many sockets, reading each is quicker than asking a selector first. */
    private static final int FEW_STREAMS = 3;

    private static final long SLEEP_MILLIS = 100;

    private static final class Entry {
        final Peer peer;
        final FrameLink link;
        final boolean isStream;

        @Nullable
        SelectionKey key;

        boolean selected;

        Entry(Peer peer, FrameLink link) {
            this.peer = peer;
            this.link = link;
            this.isStream = !(link instanceof SharedLink);
        }
    }

    private final Lock lock;
    private final Condition selectReturned;
    private final Selector selector = Selector.open();
    private final List<Entry> entries = new ArrayList<>();
    private int streams;
    private boolean selecting;
    private volatile boolean tickIsDue;

    Poller(Lock lock) throws IOException {
        this.lock = lock;
        this.selectReturned = lock.newCondition();
    }

    void add(Peer peer, FrameLink link) {
        Entry entry = new Entry(peer, link);
        register(entry);
        entries.add(entry);
        streams += entry.isStream ? 1 : 0;
    }

    /** Moves a peer's TCP link to a new connection, unless it has closed meanwhile. */
    void resume(Peer peer, PeerSocket socket) {
        for (Entry entry : entries) {
            if (entry.peer.equals(peer) && entry.link instanceof TcpLink link) {
                link.resume(socket);
                register(entry);
                return;
            }
        }
        Sockets.closeQuietly(socket.channel());
    }

    private void register(Entry entry) {
        SocketChannel channel = entry.link.channel();
        try {
            entry.key = channel == null ? null : channel.register(selector, SelectionKey.OP_READ, entry);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // TLS may have read beyond the greeting.
        entry.selected = true;
    }

    /** Has the next poll send the heartbeats that are due. It needs no lock, which a busy thread may hold for long. */
    void onTick() {
        tickIsDue = true;
    }

    boolean hasTcpLinks() {
        for (Entry entry : entries) {
            if (entry.link instanceof TcpLink) {
                return true;
            }
        }
        return false;
    }

    boolean hasLinks() {
        return !entries.isEmpty();
    }

    boolean hasStreams() {
        return streams > 0;
    }

    void close(Peer peer, @Nullable Failure why) {
        for (int i = 0; i < entries.size(); i++) {
            Entry entry = entries.get(i);
            if (entry.peer.equals(peer)) {
                entries.remove(i);
                streams -= entry.isStream ? 1 : 0;
                // The descriptor lives until the next select, but the peer may be waiting for its end now.
                entry.link.finish();
                entry.link.close();
                break;
            }
        }
        peer.onClosed(why);
    }

    void shutDown() {
        while (selecting) {
            selector.wakeup();
            selectReturned.awaitUninterruptibly();
        }
        Sockets.closeQuietly(selector);
    }

    /** Gives every link one turn, and returns whether anything moved. */
    boolean poll() {
        if (streams > FEW_STREAMS) {
            selectNow();
        }
        if (tickIsDue) {
            sendHeartbeats();
        }
        boolean moved = false;
        for (int i = entries.size() - 1; i >= 0; i--) {
            Entry entry = entries.get(i);
            if (!entry.isStream || entry.selected || streams <= FEW_STREAMS) {
                entry.selected = false;
                moved |= read(entry.peer, entry.link);
            }
            moved |= entry.peer.writeQueued();
        }
        return moved;
    }

    private void sendHeartbeats() {
        tickIsDue = false;
        long nowNanos = System.nanoTime();
        for (Entry entry : entries) {
            if (entry.link instanceof TcpLink link) {
                link.onTime(nowNanos);
            }
        }
    }

    private boolean read(Peer peer, FrameLink link) {
        try {
            return link.poll(peer);
        } catch (IOException e) {
            String why = peer.name() + " ended without calling Finalize, or was cut off (" + Sockets.describe(e) + ")";
            close(peer, new Failure(Failure.Kind.PEER_FAILED, why));
        } catch (OutOfMemoryError e) {
            String why = "the link to " + peer.name() + " failed: " + Sockets.describe(e) + ". Raise -Xmx";
            close(peer, new Failure(Failure.Kind.OTHER, why));
        }
        return true;
    }

    /** Learns which sockets are ready. It is the only way to find that a link through memory has ended. */
    void selectNow() {
        if (!selecting && selector.isOpen()) {
            try {
                selector.selectNow();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            noteSelected();
        }
    }

    /** Makes the sleepers look again. */
    void wakeUp() {
        if (selecting) {
            selector.wakeup();
        }
    }

    /**
     * Sleeps without the lock until something may have changed, or for a tenth of a second. Returns whether it moved
     * frames instead.
     */
    @SuppressWarnings("WaitNotInLoop") // The loop is the caller's.
    boolean sleep() throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        if (selecting) {
            selectReturned.await(SLEEP_MILLIS, TimeUnit.MILLISECONDS);
            return false;
        }
        for (Entry entry : entries) {
            watch(entry, entry.link.beforeSleep(entry.peer.outbox.isBusy()));
        }
        // Whatever was written before the links were told has woken nobody.
        boolean moved = poll();
        if (!moved) {
            select();
        }
        for (Entry entry : entries) {
            entry.link.afterSleep();
            watch(entry, SelectionKey.OP_READ);
        }
        return moved;
    }

    private void select() {
        selecting = true;
        lock.unlock();
        try {
            selector.select(SLEEP_MILLIS);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            lock.lock();
            selecting = false;
            selectReturned.signalAll();
        }
        noteSelected();
    }

    private void noteSelected() {
        if (selector.selectedKeys().isEmpty()) {
            return;
        }
        for (SelectionKey key : selector.selectedKeys()) {
            Entry entry = (Entry) key.attachment();
            entry.selected = true;
            entry.link.onSelected();
        }
        selector.selectedKeys().clear();
    }

    private static void watch(Entry entry, int interest) {
        if (entry.key != null && entry.key.isValid()) {
            entry.key.interestOps(interest);
        }
    }
}
