package mpi.internal.connect;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import jrun.net.Contact;
import jrun.net.DialOrder;
import jrun.net.LocalAddress;
import jrun.net.Secret;
import jrun.net.Sockets;
import mpi.internal.link.FrameLink;
import mpi.internal.link.SharedLink;
import mpi.internal.link.StreamLink;
import org.jspecify.annotations.Nullable;

/**
 * Makes a rank's links, on a thread of its own, so that a rank that is busy computing still answers.
 *
 * <p>A link starts as a Unix socket within a node, or as a TCP connection that has passed the handshake. The dialer
 * then sends a {@link Greeting}, and the acceptor's answer settles it. When two ranks dial each other, the first
 * greeting wins; if the greetings cross, that of the lower rank does. So each pair ends with exactly one link.
 */
public final class Connector {
    /** Hears on the connector's thread. The last call for a peer is onLink or onNoLink. */
    public interface Listener {
        /** Comes before the peer can know that it has a link, and so before it can have used it and left. */
        void onIncoming(int peer);

        void onLink(int peer, FrameLink link, int credit);

        /** With no trouble, the peer has finalized. */
        void onNoLink(int peer, @Nullable String trouble);

        /** No more links can be made. */
        void onBroken(String why);

        /** Comes several times a second. */
        void onTick();
    }

    private static final long TICK_MILLIS = 50;

    /** How long the notice that a rank is gone may lag behind the closing of its sockets. */
    private static final long NOTICE_DELAY_NANOS = 1_000_000_000L;

    /** How long a rank that has declined a call may take over its own. */
    private static final long CALL_BACK_NANOS = 60_000_000_000L;

    private final PeerRegistry registry;
    private final int credit;
    private final Listener listener;
    private final Selector selector = Selector.open();
    private final PeerAcceptor acceptor;
    private final SharedDirectory directory;
    private final RankContact ownContact;
    private final @Nullable Secret listeningSecret;
    private final List<LocalAddress> ownAddresses;

    private final Queue<Integer> wanted = new ConcurrentLinkedQueue<>();
    private final Map<Integer, Call> calls = new HashMap<>();
    private final BitSet settled = new BitSet();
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
        this.credit = credit;
        this.listener = listener;
        Sockets.descriptorLimit();
        Transports settings = new Transports(environment);
        String path = registry.localSize() > 1 ? settings.sharedDirectory() : "";
        directory = new SharedDirectory(path, registry.rank(), registry.localSize());
        ServerSocketChannel local = path.isEmpty() ? null : directory.listen();
        boolean oneHost = registry.localSize() == registry.size();
        TcpEndpoint tcp = oneHost && local != null
                ? null
                : TcpEndpoint.listen(registry.rank(), settings, oneHost || settings.isLoopback());
        if (tcp != null) {
            Secret.warmUp();
        }
        ownAddresses = tcp == null ? List.of() : tcp.ownAddresses();
        ownContact = new RankContact(
                registry.host(),
                local == null ? "" : path,
                tcp == null ? "" : tcp.contact().toUri());
        registry.exchange(ownContact.encode());

        acceptor = new PeerAcceptor(selector, registry.rank(), new Incoming());
        if (local != null) {
            acceptor.serve(local, null);
        }
        listeningSecret = tcp == null ? null : registry.secret();
        if (tcp != null) {
            acceptor.serve(tcp.server(), listeningSecret);
        }
    }

    public void start() {
        thread.setDaemon(true);
        thread.start();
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
            while (!stopping) {
                // Only stop ends this thread, even if the application interrupts every thread that it finds.
                Thread.interrupted();
                selector.select(TICK_MILLIS);
                dispatch();
                listener.onTick();
            }
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            listener.onBroken(Sockets.describe(e));
        } finally {
            for (SelectionKey key : selector.keys()) {
                Sockets.closeQuietly(key.isValid() ? key.channel() : null);
            }
            Sockets.closeQuietly(selector);
            if (!ownContact.directory().isEmpty()) {
                directory.close();
            }
        }
    }

    private void dispatch() {
        for (SelectionKey key : selector.selectedKeys()) {
            if (key.isValid()) {
                ((Selectable) key.attachment()).onReady();
            }
        }
        selector.selectedKeys().clear();
        for (Integer peer = wanted.poll(); peer != null; peer = wanted.poll()) {
            if (!settled.get(peer)) {
                Call call = new Call(peer);
                calls.put(peer, call);
                call.begin();
            }
        }
        giveUpOnFailedRanks();
        for (Call call : List.copyOf(calls.values())) {
            call.onTime();
        }
        acceptor.onTime();
    }

    /** The end of a link tells of its peer's death. Without one, only the launcher can. */
    private void giveUpOnFailedRanks() {
        BitSet unlinked = registry.failedRanks();
        unlinked.andNot(settled);
        for (int peer = unlinked.nextSetBit(0); peer >= 0; peer = unlinked.nextSetBit(peer + 1)) {
            Call call = calls.getOrDefault(peer, new Call(peer));
            if (!call.hasGreeted()) {
                call.end();
                listener.onNoLink(peer, "rank " + peer + " ended without calling Finalize");
            }
        }
    }

    private void handOver(int peer, SocketChannel channel, @Nullable ByteBuffer shared, int peerCredit) {
        channel.keyFor(selector).cancel();
        FrameLink link =
                shared == null ? new StreamLink(channel) : SharedLink.over(shared, registry.rank() < peer, channel);
        listener.onLink(peer, link, peerCredit);
    }

    private final class Incoming implements PeerAcceptor.Listener {
        @Override
        public void onCaller(SocketChannel channel, Greeting greeting) {
            int peer = greeting.rank();
            if (peer < 0 || peer >= registry.size() || peer == registry.rank()) {
                Sockets.closeQuietly(channel);
                return;
            }
            Call own = calls.get(peer);
            if (settled.get(peer) || (own != null && own.hasGreeted() && registry.rank() < peer)) {
                answer(channel, new Greeting(Greeting.DECLINED, 0, 0));
                Sockets.closeQuietly(channel);
                return;
            }
            if (own != null) {
                own.end();
            }
            settled.set(peer);
            listener.onIncoming(peer);
            ByteBuffer shared = greeting.sharedBytes() > 0 ? directory.attach(peer, greeting.sharedBytes()) : null;
            answer(channel, new Greeting(registry.rank(), credit, shared == null ? 0 : shared.capacity()));
            handOver(peer, channel, shared, greeting.credit());
        }

        @Override
        public void onCannotAccept(String why) {
            listener.onBroken(
                    "it cannot accept a connection beside those to " + settled.cardinality() + " ranks: " + why);
        }

        private void answer(SocketChannel channel, Greeting greeting) {
            try {
                greeting.write(channel);
            } catch (IOException gone) {
                // Whoever reads the channel next finds its end.
            }
        }
    }

    /** This rank's own attempt at a link. It is dialing, or has greeted, or has failed and hopes to be called. */
    private final class Call implements Selectable, PeerDial.Listener {
        private final int peer;
        private final ByteBuffer inbox = Greeting.newInbox();
        private String host = "";
        private @Nullable PeerDial dial;
        private @Nullable SocketChannel greeted;
        private @Nullable RandomAccessFile reserved;
        private String failure = "";
        private long giveUpNanos;

        Call(int peer) {
            this.peer = peer;
        }

        boolean hasGreeted() {
            return greeted != null;
        }

        void begin() {
            try {
                RankContact theirs = RankContact.of(registry, peer);
                host = " on " + theirs.host();
                if (ownContact.sharesMemoryWith(theirs)) {
                    reserved = directory.reserve(peer);
                    onAuthenticated(directory.call(peer));
                } else if (theirs.contact().isEmpty()) {
                    onFailed("it expects shared memory, which this rank does not use. Give all ranks the same btl");
                } else {
                    Secret secret = listeningSecret != null ? listeningSecret : registry.secret();
                    List<InetSocketAddress> targets =
                            DialOrder.of(Contact.parse(theirs.contact()).addresses(), List.of(), ownAddresses);
                    dial = new PeerDial(selector, secret, registry.rank(), peer, targets, this);
                }
            } catch (IOException e) {
                onFailed(Sockets.describe(e));
            }
        }

        /** A greeting has no deadline: its reader is a proven rank, and the connection ends if that rank does. */
        void onTime() {
            if (hasGreeted()) {
                return;
            }
            if (registry.hasFinalized(peer)) {
                end();
                listener.onNoLink(peer, null);
            } else if (dial != null) {
                dial.onTime();
            } else if (System.nanoTime() - giveUpNanos >= 0) {
                end();
                listener.onNoLink(
                        peer, "rank " + registry.rank() + " cannot reach rank " + peer + host + ": " + failure);
            }
        }

        @Override
        public void onAuthenticated(SocketChannel channel) {
            dial = null;
            greeted = channel;
            try {
                channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, this);
                new Greeting(registry.rank(), credit, reserved == null ? 0 : directory.linkBytes()).write(channel);
            } catch (IOException e) {
                onFailed(Sockets.describe(e));
            }
        }

        @Override
        public void onReady() {
            try {
                SocketChannel channel = greeted;
                Greeting answer = channel == null ? null : Greeting.read(channel, inbox);
                if (channel == null || answer == null) {
                    return;
                }
                if (answer.rank() == Greeting.DECLINED) {
                    fail("it declined the connection, and made none of its own", CALL_BACK_NANOS);
                } else {
                    ByteBuffer agreed = reserved != null && answer.sharedBytes() > 0
                            ? SharedDirectory.map(reserved, answer.sharedBytes())
                            : null;
                    greeted = null;
                    end();
                    handOver(peer, channel, agreed, answer.credit());
                }
            } catch (IOException e) {
                onFailed(Sockets.describe(e));
            }
        }

        @Override
        public void onFailed(String why) {
            fail(why, NOTICE_DELAY_NANOS);
        }

        void end() {
            release();
            calls.remove(peer);
            settled.set(peer);
        }

        private void fail(String why, long timeoutNanos) {
            release();
            failure = why;
            giveUpNanos = System.nanoTime() + timeoutNanos;
        }

        private void release() {
            if (dial != null) {
                dial.abandon();
                dial = null;
            }
            if (reserved != null) {
                directory.release(peer, reserved);
                reserved = null;
            }
            Sockets.closeQuietly(greeted);
            greeted = null;
        }
    }
}
