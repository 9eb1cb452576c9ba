package jrun.oob;

import io.netty.channel.Channel;
import io.netty.channel.ChannelException;
import io.netty.channel.ChannelFactory;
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
@SuppressWarnings("FutureReturnValueIgnored")
final class Dial {
    private final OobConfig config;
    private final Reactor reactor;
    private final OpenConnections open;
    private final int peer;
    private final Race race;
    private final DialListener listener;
    private final Map<Integer, Call> calls = new HashMap<>();
    private @Nullable Future<?> timer;
    private boolean acting;

    Dial(OobConfig config, Reactor reactor, OpenConnections open, int peer, Race race, DialListener listener) {
        this.config = config;
        this.reactor = reactor;
        this.open = open;
        this.peer = peer;
        this.race = race;
        this.listener = listener;
    }

    void onTime() {
        race.onTime(System.nanoTime());
        act();
    }

    /** The listener may still hear what was on its way to it. */
    void cancel() {
        race.cancel(System.nanoTime());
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
        if (!race.isOver() && !reactor.isSilenced()) {
            timer = reactor.schedule(this::onTime, race.nanosToWait(System.nanoTime()));
        }
    }

    /** A network that is closing makes no more calls. */
    private Race.@Nullable Action next() {
        return reactor.isSilenced() ? null : race.poll();
    }

    private void perform(Race.Action action) {
        if (action instanceof Race.Open next) {
            open(next.index(), next.target());
        } else if (action instanceof Race.Prove prove) {
            Objects.requireNonNull(calls.get(prove.index())).send(prove.proof());
        } else if (action instanceof Race.Close close) {
            close(close.index(), close.attempt());
        } else if (action instanceof Race.Won won) {
            Trace.LOG.debug(
                    "handshake with peer {} passed: {}", peer, won.attempt().describe());
            Connection connection = open.add(peer, true, Objects.requireNonNull(calls.remove(won.index())).channel);
            reactor.callBack(() -> listener.onConnected(connection));
        } else if (action instanceof Race.Ended ended) {
            reactor.callBack(() -> listener.onFailed(ended.attempts()));
        }
    }

    private void open(int index, InetSocketAddress target) {
        Trace.LOG.debug("dialing peer {} at {}", peer, Addresses.format(target));
        try {
            Call call = new Call(
                    index,
                    new NioSocketChannel(Sockets.openFor(target)),
                    race.isProbe()
                            ? Handshake.Dialer.probing(config.secret(), config.name(), peer)
                            : new Handshake.Dialer(config.secret(), config.name(), peer));
            calls.put(index, call);
            call.connect(target);
        } catch (IOException | ChannelException e) {
            onFailed(index, e);
        }
    }

    private void close(int index, Attempt attempt) {
        Trace.LOG.debug("dial of peer {} at {}", peer, attempt.describe());
        Call call = calls.remove(index);
        if (call != null) {
            call.close();
        }
        if (attempt.outcome() != Outcome.ABANDONED && attempt.outcome() != Outcome.CONNECTED) {
            reactor.callBack(() -> listener.onAttemptFailed(attempt));
        }
    }

    private void onFailed(int index, Throwable cause) {
        race.onFailed(index, cause, System.nanoTime());
        act();
    }

    /** One attempt at one address. */
    private final class Call extends HandshakeHandler {
        private final int index;
        private final ByteBuffer hello;

        Call(int index, Channel channel, Handshake.Dialer handshake) {
            super(channel, handshake);
            this.index = index;
            this.hello = handshake.hello();
        }

        void connect(InetSocketAddress target) {
            // Registered first, so that only the connect counts as the round trip.
            reactor.newClient()
                    .channelFactory((ChannelFactory<Channel>) () -> channel)
                    .handler(this)
                    .register();
            long startNanos = System.nanoTime();
            channel.connect(target).addListener(result -> {
                if (!result.isSuccess()) {
                    end(result.cause());
                } else if (channel.isOpen()) {
                    onConnected(System.nanoTime() - startNanos);
                }
            });
        }

        private void onConnected(long roundTripNanos) {

            String source = channel.localAddress() instanceof InetSocketAddress local
                    ? Addresses.format(local.getAddress())
                    : "";
            race.onConnected(index, source, roundTripNanos);
            send(hello);
        }

        @Override
        void onStep(Handshake.Step step) {

            race.onStep(index, step, System.nanoTime());
            act();
            // The race's verdict was not carried out, so nothing else will end this connection.
            if (reactor.isSilenced() && calls.containsKey(index)) {
                close();
            }
        }

        @Override
        void onEnded(Throwable cause) {
            onFailed(index, cause);
        }
    }
}
