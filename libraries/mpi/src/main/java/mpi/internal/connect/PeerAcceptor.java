package mpi.internal.connect;

import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.LinkedHashSet;
import java.util.Set;
import jrun.net.Handshake;
import jrun.net.Secret;
import jrun.net.Sockets;
import org.jspecify.annotations.Nullable;

/**
 * Accepts callers, and sees them through the handshake and their greeting. Those who have yet to prove themselves are
 * few and do not stay long; a rank that is dropped with them dials again.
 */
final class PeerAcceptor {
    interface Listener {
        void onCaller(SocketChannel channel, Greeting greeting);

        void onCannotAccept(String why);
    }

    private static final int MAX_UNPROVEN = 256;
    private static final long TIMEOUT_NANOS = 30_000_000_000L;

    private final Selector selector;
    private final int rank;
    private final Listener listener;

    /** Oldest first. */
    private final Set<Caller> unproven = new LinkedHashSet<>();

    PeerAcceptor(Selector selector, int rank, Listener listener) {
        this.selector = selector;
        this.rank = rank;
        this.listener = listener;
    }

    /** Without a secret, everyone who can reach the socket is trusted. */
    void serve(ServerSocketChannel server, @Nullable Secret secret) throws IOException {
        server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT, new Selectable() {
            @Override
            public void onReady() {
                accept(server, secret);
            }
        });
    }

    void onTime() {
        while (!unproven.isEmpty() && System.nanoTime() - oldest().arrivedNanos > TIMEOUT_NANOS) {
            oldest().drop();
        }
    }

    private void accept(ServerSocketChannel server, @Nullable Secret secret) {
        try {
            SocketChannel channel = server.accept();
            if (channel != null) {
                new Caller(channel, secret == null ? null : new Handshake.Listener(secret, rank)).enter();
            }
        } catch (IOException e) {
            if (unproven.isEmpty()) {
                Sockets.closeQuietly(server);
                listener.onCannotAccept(Sockets.describe(e));
            } else {
                oldest().drop();
            }
        }
    }

    private Caller oldest() {
        return unproven.iterator().next();
    }

    private final class Caller implements Selectable {
        private final SocketChannel channel;
        private final long arrivedNanos = System.nanoTime();
        private final ByteBuffer inbox = Greeting.newInbox();

        /** Null once the caller is trusted. */
        private @Nullable Handshake handshake;

        private int provenRank = -1;

        Caller(SocketChannel channel, @Nullable Handshake handshake) {
            this.channel = channel;
            this.handshake = handshake;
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
                oldest().drop();
            }
        }

        @Override
        public void onReady() {
            try {
                if (handshake != null) {
                    onStep(handshake.read(channel));
                } else {
                    onGreeting(Greeting.read(channel, inbox));
                }
            } catch (IOException e) {
                drop();
            }
        }

        void drop() {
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
                provenRank = established.peer();
            } else if (step instanceof Handshake.Rejected rejected) {
                channel.write(rejected.reply());
                drop();
            }
        }

        private void onGreeting(@Nullable Greeting greeting) {
            if (greeting == null) {
                return;
            }
            if (provenRank < 0 || provenRank == greeting.rank()) {
                listener.onCaller(channel, greeting);
            } else {
                drop();
            }
        }
    }
}
