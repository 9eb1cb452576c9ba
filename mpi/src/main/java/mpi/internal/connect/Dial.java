package mpi.internal.connect;

import java.io.EOFException;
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
import jrun.net.Attempt.Outcome;
import jrun.net.Handshake;
import jrun.net.Race;
import jrun.net.Secret;
import jrun.net.Sockets;
import org.jspecify.annotations.Nullable;

/** Does the I/O of a {@link Race} for one rank's TCP addresses. */
final class Dial {
    interface Listener {
        void onAuthenticated(SocketChannel channel);

        void onFailed(String why);
    }

    private static final Race.Settings RACE =
            new Race.Settings(Duration.ofSeconds(5), Duration.ofSeconds(60), new Function<>() {
                @Override
                public String apply(InetSocketAddress target) {
                    return Sockets.sourceFor(target);
                }
            });

    private final Selector selector;
    private final Secret secret;
    private final int rank;
    private final int peer;
    private final Listener listener;
    private final Race race;
    private final Map<Integer, Lane> lanes = new HashMap<>();

    Dial(Selector selector, Secret secret, int rank, int peer, List<InetSocketAddress> targets, Listener listener) {
        this.selector = selector;
        this.secret = secret;
        this.rank = rank;
        this.peer = peer;
        this.listener = listener;
        this.race = Race.dial(targets, RACE, rank, System.nanoTime());
    }

    void onTime() {
        race.onTime(System.nanoTime());
        act();
    }

    void abandon() {
        for (Lane lane : lanes.values()) {
            Sockets.closeQuietly(lane.channel);
        }
        lanes.clear();
    }

    private void act() {
        for (Race.Action action = race.poll(); action != null; action = race.poll()) {
            if (action instanceof Race.Open open) {
                open(open.lane(), open.target());
            } else if (action instanceof Race.Prove prove) {
                Objects.requireNonNull(lanes.get(prove.lane())).prove();
            } else if (action instanceof Race.Close close) {
                Lane lane = lanes.remove(close.lane());
                Sockets.closeQuietly(lane == null ? null : lane.channel);
            } else if (action instanceof Race.Won won) {
                listener.onAuthenticated(Objects.requireNonNull(lanes.remove(won.lane())).channel);
            } else if (action instanceof Race.Ended ended) {
                listener.onFailed(describe(ended.attempts()));
            }
        }
    }

    private void open(int index, InetSocketAddress target) {
        try {
            Lane lane = new Lane(index, Sockets.openFor(target));
            lanes.put(index, lane);
            lane.connect(target);
        } catch (IOException e) {
            fail(index, e);
        }
    }

    private void fail(int index, IOException cause) {
        Outcome outcome = cause instanceof EOFException ? Outcome.CLOSED : Sockets.outcomeOf(cause);
        race.onFailed(index, outcome, outcome == Outcome.ERROR ? Sockets.describe(cause) : "", System.nanoTime());
    }

    private static String describe(List<Attempt> attempts) {
        StringBuilder text = new StringBuilder("no address led to it");
        for (Attempt attempt : attempts) {
            text.append("\n  ").append(attempt.describe());
        }
        return text + "\nTo choose the network, use --mca btl_tcp_if_include; to choose the ports for a firewall,"
                + " --mca btl_tcp_port_min_v4 and btl_tcp_port_range_v4";
    }

    private final class Lane implements Selectable {
        private final int index;
        private final SocketChannel channel;
        private final Handshake.Dialer handshake = new Handshake.Dialer(secret, rank, peer);
        private final long startNanos = System.nanoTime();
        private @Nullable ByteBuffer proof;

        Lane(int index, SocketChannel channel) {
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

        void prove() {
            try {
                channel.write(Objects.requireNonNull(proof));
            } catch (IOException e) {
                fail(index, e);
            }
        }

        @Override
        public void onReady() {
            try {
                if (channel.isConnected()) {
                    onStep(Handshaking.read(channel, handshake));
                } else if (channel.finishConnect()) {
                    onConnected();
                }
            } catch (IOException e) {
                fail(index, e);
            }
            act();
        }

        private void onConnected() throws IOException {
            InetSocketAddress source = (InetSocketAddress) channel.getLocalAddress();
            race.onConnected(index, Addresses.format(source.getAddress()), System.nanoTime() - startNanos);
            channel.register(selector, SelectionKey.OP_READ, this);
            channel.write(handshake.hello());
        }

        private void onStep(Handshake.@Nullable Step step) {
            if (step instanceof Handshake.Verified verified) {
                proof = verified.proof();
            }
            race.onStep(index, step, System.nanoTime());
        }
    }
}
