package jrun.oob;

import io.netty.channel.socket.SocketChannel;
import java.net.InetSocketAddress;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import jrun.net.Addresses;
import jrun.net.Handshake;
import jrun.net.Sockets;

/**
 * The callers that have yet to prove who they are. Network thread only.
 *
 * <p>Those that have sent a Hello have their own queue, so no number of other connections can push them out. A full
 * queue drops its oldest caller; if that one is genuine, it dials again.
 */
final class PendingHandshakes {
    private static final int MAX_QUEUE_LENGTH = 1024;
    private static final int MIN_QUEUE_LENGTH = 32;

    private final OobConfig config;
    private final Reactor reactor;
    private final OpenConnections connections;
    private final Consumer<Connection> accepted;
    private final int queueLength;
    private final long timeoutTicks;
    private final Set<Caller> silent = new LinkedHashSet<>();
    private final Set<Caller> challenged = new LinkedHashSet<>();
    private long ticks;

    PendingHandshakes(
            OobConfig config,
            Reactor reactor,
            OpenConnections connections,
            Consumer<Connection> accepted,
            int queueLength) {
        this.config = config;
        this.reactor = reactor;
        this.connections = connections;
        this.accepted = accepted;
        this.queueLength = queueLength;
        this.timeoutTicks = config.dialTimeout().dividedBy(config.timing().tick()) + 1;
    }

    /** The length at which the two queues together take at most a quarter of the descriptors. */
    static int queueLength(int descriptorLimit) {
        return Math.max(MIN_QUEUE_LENGTH, Math.min(MAX_QUEUE_LENGTH, descriptorLimit / 8));
    }

    void start() {
        reactor.repeat(this::onTick, config.timing().tick());
    }

    void admit(SocketChannel channel) {
        Caller caller = new Caller(channel);
        channel.pipeline().addLast("handshake", caller);
        enter(silent, caller);
    }

    /** Frees the descriptors of those that have not sent a Hello. */
    void dropSilent(String why) {
        dropAll(silent, why);
    }

    void close() {
        dropSilent("the network is closing");
        dropAll(challenged, "the network is closing");
    }

    private void onTick() {
        ticks++;
        for (Set<Caller> queue : List.of(silent, challenged)) {
            for (Caller caller : List.copyOf(queue)) {
                if (ticks - caller.arrivalTick > timeoutTicks) {
                    caller.drop("it did not finish in time");
                }
            }
        }
    }

    private static void dropAll(Set<Caller> queue, String why) {
        for (Caller caller : List.copyOf(queue)) {
            caller.drop(why);
        }
    }

    private void enter(Set<Caller> queue, Caller caller) {
        queue.add(caller);
        if (queue.size() > queueLength) {
            queue.iterator().next().drop("too many callers are waiting");
        }
    }

    private final class Caller extends HandshakeHandler {
        private final long arrivalTick = ticks;
        private final String address;

        Caller(SocketChannel channel) {
            super(channel, new Handshake.Listener(config.secret(), config.name()));
            InetSocketAddress remote = channel.remoteAddress();
            this.address = remote == null ? "an unknown address" : Addresses.format(remote);
        }

        @Override
        void onStep(Handshake.Step step) {
            if (step instanceof Handshake.Challenge challenge) {
                leave();
                enter(challenged, this);
                send(challenge.reply());
            } else if (step instanceof Handshake.Established established) {
                Trace.LOG.debug("handshake with {} passed: it is peer {}", address, established.peer());
                leave();
                send(established.reply());
                Connection connection = connections.add(established.peer(), false, channel);
                reactor.callBack(() -> accepted.accept(connection));
            } else if (step instanceof Handshake.Rejected rejected) {
                send(rejected.reply());
                drop(rejected.detail());
            }
        }

        @Override
        void onEnded(Throwable cause) {
            drop(Sockets.describe(cause));
        }

        void drop(String why) {
            Trace.LOG.debug("handshake with {} ended: {}", address, why);
            leave();
            close();
        }

        private void leave() {
            silent.remove(this);
            challenged.remove(this);
        }
    }
}
