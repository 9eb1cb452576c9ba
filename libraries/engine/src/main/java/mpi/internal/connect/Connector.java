package mpi.internal.connect;

import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import jrun.net.Secret;
import jrun.net.Sockets;
import mpi.internal.link.FrameLink;
import mpi.internal.link.PeerSocket;
import org.jspecify.annotations.Nullable;

/**
 * Makes a rank's links and heals them, on a thread of its own, so that a rank that is busy computing still answers. A
 * {@link Pairing} does that for each peer.
 */
public final class Connector {
    /** Hears on the connector's thread. */
    public interface Listener {
        /**
         * Comes before the peer can know that it has a link, and so before it can have used it and left. Returns false
         * if this rank is in Finalize, and wants none.
         */
        boolean onIncoming(int peer);

        void onLink(int peer, FrameLink link, int credit);

        /** The peer's TCP link is to go on over this connection. */
        void onReconnected(int peer, PeerSocket socket);

        /** There will be no link, or it cannot be healed. With no trouble, the peer has finalized. */
        void onNoLink(int peer, @Nullable String trouble);

        /** No more links can be made. */
        void onBroken(String why);

        /** Comes several times a second. */
        void onTick();
    }

    private static final long TICK_MILLIS = 50;

    /** While a link lacks a connection: the launcher's word of a rank's death is found only by asking. */
    private static final long DIALING_TICK_MILLIS = 5;

    /** A longer gap between two ticks means that this process did not run, which is no fault of a peer's. */
    private static final long MAX_TICK_NANOS = 250_000_000;

    private final PeerRegistry registry;
    private final Listener listener;
    private final Selector selector = Selector.open();
    private final OwnRank own;
    private final Transports settings;
    private final PeerAcceptor acceptor;
    private final SharedDirectory directory;
    private final RankContact ownContact;
    private volatile @Nullable TcpResources resources;

    /** What other jobs are told, once there are any to tell. */
    private volatile @Nullable RankContact publicContact;

    private final Queue<Integer> wanted = new ConcurrentLinkedQueue<>();
    private final Map<Integer, Pairing> pairings = new HashMap<>();

    /** The processes that have a pairing, or that ended before they had one. */
    private final Set<Integer> known = new HashSet<>();

    private long lastTickNanos = System.nanoTime();
    private volatile boolean stopping;

    private final Thread thread = new Thread("jrun-mpi-connector") {
        @Override
        public void run() {
            serve();
        }
    };

    /** Opens this rank's sockets, and waits until every rank has published its contact. */
    public Connector(PeerRegistry registry, Map<String, String> environment, int credit, Listener listener)
            throws IOException {
        this.registry = registry;
        this.listener = listener;
        own = new OwnRank(registry, credit, selector, listener);
        Sockets.descriptorLimit();
        settings = new Transports(environment);
        String path = registry.localSize() > 1 ? settings.sharedDirectory() : "";
        directory = new SharedDirectory(settings.sharedDirectory(), registry);
        ServerSocketChannel local = path.isEmpty() ? null : directory.listen();
        boolean oneHost = registry.localSize() == registry.size();
        TcpEndpoint tcp = oneHost && (local != null || registry.size() == 1)
                ? null
                : TcpEndpoint.listen(registry.self(), settings, oneHost || settings.isLoopback());
        if (tcp != null) {
            Secret.warmUp();
            resources = new TcpResources(registry, settings, tcp.ownAddresses());
        }
        ownContact = new RankContact(
                registry.host(),
                local == null ? "" : path,
                tcp == null ? "" : tcp.contact().toUri());
        registry.exchange(ownContact.encode());

        acceptor = new PeerAcceptor(selector, registry.self(), new Incoming());
        if (local != null) {
            acceptor.serve(local, null);
        }
        if (tcp != null) {
            acceptor.serve(tcp.server(), resources);
        }
    }

    public void start() {
        thread.setDaemon(true);
        thread.start();
    }

    /**
     * Opens the sockets that a job on one host, or a rank alone on its host, has done without. One thread may call it.
     */
    public void openToOtherJobs() throws IOException {
        if (publicContact != null) {
            return;
        }
        String path = ownContact.directory();
        ServerSocketChannel local =
                registry.localSize() == 1 && !settings.sharedDirectory().isEmpty() ? directory.listen() : null;
        if (local != null) {
            path = settings.sharedDirectory();
            acceptor.serve(local, null);
        }
        String contact = ownContact.contact();
        if (registry.localSize() == registry.size()) {
            TcpEndpoint tcp = TcpEndpoint.listen(registry.self(), settings, settings.isLoopback());
            resources = new TcpResources(registry, settings, tcp.ownAddresses());
            acceptor.serve(tcp.server(), resources);
            contact = tcp.contact().toUri();
        }
        RankContact card = new RankContact(registry.host(), path, contact);
        publicContact = card;
        selector.wakeup();
        registry.offerToOtherJobs(card.encode());
    }

    /** Asks for a link. Any thread may call it. */
    public void dial(int peer) {
        wanted.add(peer);
        selector.wakeup();
    }

    /** Closes all that is not yet a link. The listener hears nothing once this returns. */
    public void stop() {
        stopping = true;
        selector.wakeup();
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void serve() {
        try {
            boolean dialing = false;
            while (!stopping) {
                // Only stop ends this thread, even if the application interrupts every thread that it finds.
                Thread.interrupted();
                selector.select(dialing ? DIALING_TICK_MILLIS : TICK_MILLIS);
                dispatch();
                dialing = advancePairings();
                listener.onTick();
            }
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            listener.onBroken(Sockets.describe(e));
        } finally {
            for (SelectionKey key : selector.keys()) {
                Sockets.closeQuietly(key.isValid() ? key.channel() : null);
            }
            Sockets.closeQuietly(selector);
            if (!settings.sharedDirectory().isEmpty()) {
                directory.close();
            }
        }
    }

    private void dispatch() throws IOException {
        for (SelectionKey key : selector.selectedKeys()) {
            if (key.isValid()) {
                ((Selectable) key.attachment()).onReady();
            }
        }
        selector.selectedKeys().clear();
        for (Integer peer = wanted.poll(); peer != null; peer = wanted.poll()) {
            Pairing pairing = pairingWith(peer, sharesMemoryWith(peer));
            if (pairing != null) {
                pairing.dial();
            }
        }
        giveUpOnFailedRanks();
        acceptor.onTime();
    }

    /** Returns whether any is dialing. */
    private boolean advancePairings() {
        long nowNanos = System.nanoTime();
        long elapsedNanos = Math.min(MAX_TICK_NANOS, nowNanos - lastTickNanos);
        lastTickNanos = nowNanos;
        boolean dialing = false;
        for (Pairing pairing : pairings.values()) {
            dialing |= pairing.onTime(elapsedNanos);
        }
        return dialing;
    }

    /** Only the launcher can tell of the death of a rank with which this one has had nothing to do. */
    private void giveUpOnFailedRanks() {
        for (int peer : registry.failed()) {
            if (known.add(peer)) {
                own.reportEndOf(peer);
            }
        }
    }

    private boolean sharesMemoryWith(int peer) {
        try {
            RankContact told = registry.rankOf(peer) >= 0 ? ownContact : publicContact;
            return told != null && told.sharesMemoryWith(RankContact.of(registry, peer));
        } catch (IOException noContact) {
            return false;
        }
    }

    /** Returns null for a rank that has ended without one. */
    private @Nullable Pairing pairingWith(int peer, boolean local) throws IOException {
        if (known.add(peer)) {
            pairings.put(peer, local ? new LocalPairing(own, directory, peer) : new TcpPairing(own, resources(), peer));
        }
        return pairings.get(peer);
    }

    /** A rank with no port of its own may still have to dial one. */
    private TcpResources resources() throws IOException {
        TcpResources current = resources;
        if (current == null) {
            current = new TcpResources(registry, settings, List.of());
            resources = current;
        }
        return current;
    }

    private final class Incoming implements PeerAcceptor.Listener {
        @Override
        public void onCaller(PeerSocket socket, Greeting greeting, boolean local) throws IOException {
            int peer = greeting.process();
            boolean isPeer =
                    peer >= 0 && peer != registry.self() && (registry.rankOf(peer) >= 0 || publicContact != null);
            Pairing pairing = isPeer ? pairingWith(peer, local) : null;
            if (pairing == null) {
                Sockets.closeQuietly(socket.channel());
            } else {
                pairing.onCaller(socket, greeting);
            }
        }

        @Override
        public void onCannotAccept(String why) {
            listener.onBroken("it cannot accept a connection beside those to " + pairings.size() + " ranks: " + why);
        }
    }
}
