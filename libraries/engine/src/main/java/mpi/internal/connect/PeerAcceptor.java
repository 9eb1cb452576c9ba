package mpi.internal.connect;

import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import jrun.net.Handshake;
import jrun.net.Sockets;
import mpi.internal.link.PeerSocket;
import mpi.internal.link.PlainSocket;
import org.jspecify.annotations.Nullable;

/**
 * Accepts callers, and sees them through the handshake and their greeting. Those who have yet to prove themselves are
 * few and do not stay long; a rank that is dropped with them dials again.
 */
final class PeerAcceptor {
    interface Listener {
        void onCaller(PeerSocket socket, Greeting greeting, boolean local) throws IOException;

        void onCannotAccept(String why);
    }

    private static final int MAX_UNPROVEN = 256;
    private static final long TIMEOUT_NANOS = 30_000_000_000L;

    private final Selector selector;
    private final int self;
    private final Listener listener;

    /** Oldest first. */
    private final Set<Caller> unproven = new LinkedHashSet<>();

    /** The proven callers over TCP that have yet to greet, oldest first. Their path may have died. */
    private final Set<Caller> proven = new LinkedHashSet<>();

    PeerAcceptor(Selector selector, int self, Listener listener) {
        this.selector = selector;
        this.self = self;
        this.listener = listener;
    }

    /** Without resources for TCP it is a Unix socket, and everyone who can reach it is trusted. */
    void serve(ServerSocketChannel server, @Nullable TcpResources resources) throws IOException {
        server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT, new Selectable() {
            @Override
            public void onReady() {
                accept(server, resources);
            }
        });
    }

    void onTime() {
        dropOverdue(unproven);
        dropOverdue(proven);
    }

    private static void dropOverdue(Set<Caller> callers) {
        while (!callers.isEmpty() && System.nanoTime() - oldest(callers).arrivedNanos > TIMEOUT_NANOS) {
            oldest(callers).drop();
        }
    }

    private void accept(ServerSocketChannel server, @Nullable TcpResources resources) {
        try {
            SocketChannel channel = server.accept();
            if (channel != null) {
                new Caller(channel, resources).enter();
            }
        } catch (IOException e) {
            if (unproven.isEmpty()) {
                Sockets.closeQuietly(server);
                listener.onCannotAccept(Sockets.describe(e));
            } else {
                oldest(unproven).drop();
            }
        }
    }

    private static Caller oldest(Set<Caller> callers) {
        return callers.iterator().next();
    }

    private final class Caller implements Selectable {
        private final SocketChannel channel;
        private final long arrivedNanos = System.nanoTime();
        private final ByteBuffer inbox = Greeting.newInbox();

        private final @Nullable TcpResources resources;
        private PeerSocket socket;

        /** Null once the caller is trusted. */
        private @Nullable Handshake handshake;

        private int provenProcess = -1;

        Caller(SocketChannel channel, @Nullable TcpResources resources) {
            this.channel = channel;
            this.resources = resources;
            this.socket = new PlainSocket(channel);
            this.handshake = resources == null ? null : new Handshake.Listener(resources.secret, self);
        }

        void enter() {
            try {
                channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, this);
                if (handshake != null) {
                    channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
                    unproven.add(this);
                }
            } catch (IOException e) {
                drop();
            }
            if (unproven.size() > MAX_UNPROVEN) {
                oldest(unproven).drop();
            }
        }

        @Override
        public void onReady() {
            try {
                if (handshake != null) {
                    onStep(handshake.read(channel));
                } else {
                    onGreeting(Greeting.read(socket, inbox));
                }
            } catch (IOException e) {
                drop();
            }
        }

        void drop() {
            proven.remove(this);
            unproven.remove(this);
            Sockets.closeQuietly(channel);
        }

        private void onStep(Handshake.@Nullable Step step) throws IOException {
            if (step instanceof Handshake.Challenge challenge) {
                channel.write(challenge.reply());
            } else if (step instanceof Handshake.Established established) {
                channel.write(established.reply());
                unproven.remove(this);
                handshake = null;
                provenProcess = established.peer();
                proven.add(this);
                socket = Objects.requireNonNull(resources).socket(channel, provenProcess, /* dialed= */ false);
            } else if (step instanceof Handshake.Rejected rejected) {
                channel.write(rejected.reply());
                drop();
            }
        }

        private void onGreeting(@Nullable Greeting greeting) throws IOException {
            if (greeting == null) {
                return;
            }
            proven.remove(this);
            if (resources == null || provenProcess == greeting.process()) {
                listener.onCaller(socket, greeting, /* local= */ resources == null);
            } else {
                drop();
            }
        }
    }
}
