package jrun.oob;

import io.netty.channel.ChannelException;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Future;
import jrun.net.Addresses;
import jrun.net.Attempt;
import jrun.net.Attempt.Outcome;
import jrun.net.Handshake;
import jrun.net.Race;
import jrun.net.Sockets;
import jrun.oob.Network.DialListener;
import org.jspecify.annotations.Nullable;

/** Does the I/O of one {@link Race}. Network thread only. */
final class Dial {
    private final OobConfig config;
    private final Reactor reactor;
    private final Links links;
    private final int peer;
    private final Race race;
    private final DialListener listener;
    private final Map<Integer, Lane> lanes = new HashMap<>();
    private @Nullable Future<?> timer;
    private boolean acting;

    Dial(OobConfig config, Reactor reactor, Links links, int peer, Race race, DialListener listener) {
        this.config = config;
        this.reactor = reactor;
        this.links = links;
        this.peer = peer;
        this.race = race;
        this.listener = listener;
    }

    void onTime() {
        race.onTime(System.nanoTime());
        act();
    }

    private void act() {
        // An action may fail on the spot, and so come back here.
        if (acting) {
            return;
        }
        acting = true;
        for (Race.Action action = next(); action != null; action = next()) {
            perform(action);
        }
        acting = false;
        if (timer != null) {
            timer.cancel(false);
        }
        if (!race.isOver() && !links.isSilenced()) {
            timer = reactor.schedule(this::onTime, race.nanosToWait(System.nanoTime()));
        }
    }

    /** A network that is closing makes no more links. */
    private Race.@Nullable Action next() {
        return links.isSilenced() ? null : race.poll();
    }

    private void perform(Race.Action action) {
        if (action instanceof Race.Open open) {
            open(open.lane(), open.target());
        } else if (action instanceof Race.Prove prove) {
            Objects.requireNonNull(lanes.get(prove.lane())).prove();
        } else if (action instanceof Race.Close close) {
            close(close.lane(), close.attempt());
        } else if (action instanceof Race.Won won) {
            Trace.LOG.debug(
                    "handshake with peer {} passed: {}", peer, won.attempt().describe());
            Link link = links.add(peer, Objects.requireNonNull(lanes.remove(won.lane())).connection);
            links.callBack(() -> listener.onLinked(link));
        } else if (action instanceof Race.Ended ended) {
            links.callBack(() -> listener.onFailed(ended.attempts()));
        }
    }

    private void open(int index, InetSocketAddress target) {
        Trace.LOG.debug("dialing peer {} at {}", peer, Addresses.format(target));
        try {
            Lane lane = new Lane(index, new NioSocketChannel(Sockets.openFor(target)));
            lanes.put(index, lane);
            lane.connect(target);
        } catch (IOException | ChannelException e) {
            onConnectFailed(index, e);
        }
    }

    private void close(int index, Attempt attempt) {
        Trace.LOG.debug("dial of peer {} at {}", peer, attempt.describe());
        Lane lane = lanes.remove(index);
        if (lane != null) {
            lane.connection.close();
        }
        if (attempt.outcome() != Outcome.ABANDONED && attempt.outcome() != Outcome.CONNECTED) {
            links.callBack(() -> listener.onAttemptFailed(attempt));
        }
    }

    private void onConnectFailed(int index, Throwable cause) {
        Outcome outcome = Sockets.outcomeOf(cause);
        boolean saysItAll = outcome == Outcome.REFUSED || outcome == Outcome.TIMED_OUT;
        onFailed(index, outcome, saysItAll ? "" : Sockets.describe(cause));
    }

    private void onFailed(int index, Outcome outcome, String detail) {
        race.onFailed(index, outcome, detail, System.nanoTime());
        act();
    }

    /** One attempt at one address. */
    private final class Lane implements Connection.Handler {
        private final Handshake.Dialer handshake = new Handshake.Dialer(config.secret(), config.name(), peer);
        private final int index;
        private final Connection connection;
        private long connectNanos;
        private boolean connected;
        private @Nullable ByteBuffer proof;

        Lane(int index, NioSocketChannel channel) {
            this.index = index;
            this.connection = new Connection(channel, this);
        }

        void connect(InetSocketAddress target) {
            connection.register(reactor);
            Runnable onConnected = this::onConnected;
            connectNanos = System.nanoTime();
            connection.connect(target, onConnected);
        }

        void prove() {
            connection.send(Objects.requireNonNull(proof));
        }

        private void onConnected() {
            long roundTripNanos = System.nanoTime() - connectNanos;
            connected = true;
            race.onConnected(index, connection.localAddress(), roundTripNanos);
            connection.send(handshake.hello());
        }

        @Override
        public void onBytes(ByteBuffer in) {
            Handshake.Step step = handshake.read(in);
            if (step instanceof Handshake.Verified verified) {
                proof = verified.proof();
            }
            race.onStep(index, step, System.nanoTime());
            act();
            // The race's verdict was not carried out, so nothing else will end this connection.
            if (links.isSilenced() && lanes.containsKey(index)) {
                connection.close();
            }
        }

        @Override
        public void onEnded(@Nullable Throwable cause) {
            if (cause == null) {
                onFailed(index, Outcome.CLOSED, "");
            } else if (connected) {
                onFailed(index, cause instanceof IOException ? Outcome.CLOSED : Outcome.ERROR, Sockets.describe(cause));
            } else {
                onConnectFailed(index, cause);
            }
        }
    }
}
