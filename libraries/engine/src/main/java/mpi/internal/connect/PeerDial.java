package mpi.internal.connect;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import jrun.net.Addresses;
import jrun.net.Attempt;
import jrun.net.Handshake;
import jrun.net.Race;
import jrun.net.Secret;
import jrun.net.Sockets;

/** Does the I/O of a {@link Race} for one rank's TCP addresses. */
final class PeerDial {
    interface Listener {
        void onAuthenticated(SocketChannel channel);

        /** The race goes on, unless this abandons it. */
        void onRefused(InetSocketAddress target);

        /** Gives one attempt for each target, in their order. */
        void onFailed(List<Attempt> attempts);
    }

    private static final Function<InetSocketAddress, String> SOURCE_FOR = new Function<>() {
        @Override
        public String apply(InetSocketAddress target) {
            return Sockets.sourceFor(target);
        }
    };

    private final Selector selector;
    private final Secret secret;
    private final int self;
    private final int peer;
    private final Listener listener;
    private final List<InetSocketAddress> targets;
    private final Race race;
    private final Map<Integer, Connection> connections = new HashMap<>();
    private boolean abandoned;

    PeerDial(
            Selector selector,
            Secret secret,
            int self,
            int peer,
            List<InetSocketAddress> targets,
            long timeoutNanos,
            Listener listener) {
        this.selector = selector;
        this.secret = secret;
        this.self = self;
        this.peer = peer;
        this.listener = listener;
        this.targets = targets;
        Duration timeout = Duration.ofNanos(timeoutNanos);
        this.race = Race.dial(targets, new Race.Settings(timeout, timeout, SOURCE_FOR), self, System.nanoTime());
    }

    void onTime() {
        race.onTime(System.nanoTime());
        act();
    }

    void abandon() {
        abandoned = true;
        for (Connection connection : connections.values()) {
            Sockets.closeQuietly(connection.channel);
        }
        connections.clear();
    }

    private void act() {
        for (Race.Action action = race.poll(); action != null && !abandoned; action = race.poll()) {
            if (action instanceof Race.Open open) {
                open(open.index(), open.target());
            } else if (action instanceof Race.Prove prove) {
                Objects.requireNonNull(connections.get(prove.index())).send(prove.proof());
            } else if (action instanceof Race.Close close) {
                Connection connection = connections.remove(close.index());
                Sockets.closeQuietly(connection == null ? null : connection.channel);
                if (close.attempt().outcome() == Attempt.Outcome.REFUSED) {
                    listener.onRefused(targets.get(close.index()));
                }
            } else if (action instanceof Race.Won won) {
                listener.onAuthenticated(Objects.requireNonNull(connections.remove(won.index())).channel);
            } else if (action instanceof Race.Ended ended) {
                listener.onFailed(ended.attempts());
            }
        }
    }

    private void open(int index, InetSocketAddress target) {
        try {
            Connection connection = new Connection(index, Sockets.openFor(target));
            connections.put(index, connection);
            connection.connect(target);
        } catch (IOException e) {
            race.onFailed(index, e, System.nanoTime());
        }
    }

    private final class Connection implements Selectable {
        private final int index;
        private final SocketChannel channel;
        private final Handshake.Dialer handshake = new Handshake.Dialer(secret, self, peer);
        private final long startNanos = System.nanoTime();

        Connection(int index, SocketChannel channel) {
            this.index = index;
            this.channel = channel;
        }

        void connect(InetSocketAddress target) throws IOException {
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
            if (channel.connect(target)) {
                onConnected();
            } else {
                channel.register(selector, SelectionKey.OP_CONNECT, this);
            }
        }

        void send(ByteBuffer bytes) {
            try {
                channel.write(bytes);
            } catch (IOException e) {
                race.onFailed(index, e, System.nanoTime());
            }
        }

        @Override
        public void onReady() {
            try {
                if (channel.isConnected()) {
                    race.onStep(index, handshake.read(channel), System.nanoTime());
                } else if (channel.finishConnect()) {
                    onConnected();
                }
            } catch (IOException e) {
                race.onFailed(index, e, System.nanoTime());
            }
            act();
        }

        private void onConnected() throws IOException {
            InetSocketAddress source = (InetSocketAddress) channel.getLocalAddress();
            race.onConnected(index, Addresses.format(source.getAddress()), System.nanoTime() - startNanos);
            channel.register(selector, SelectionKey.OP_READ, this);
            channel.write(handshake.hello());
        }
    }
}
