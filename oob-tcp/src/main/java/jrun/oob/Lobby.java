package jrun.oob;

import io.netty.channel.socket.SocketChannel;
import java.nio.ByteBuffer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import jrun.net.Handshake;
import jrun.net.Sockets;
import org.jspecify.annotations.Nullable;

/**
 * The callers that have yet to prove who they are. Network thread only.
 *
 * <p>Those that have sent a Hello have their own room, so no number of idle or babbling strangers can push them out.
 * A full room sheds its oldest caller; if that one is genuine, it dials again.
 */
final class Lobby {
    private static final int MAX_ROOM_SIZE = 1024;
    private static final int MIN_ROOM_SIZE = 32;

    private final OobConfig config;
    private final Reactor reactor;
    private final Links links;
    private final Consumer<Link> accepted;
    private final int roomSize;
    private final long patienceTicks;
    private final Set<Caller> mute = new LinkedHashSet<>();
    private final Set<Caller> challenged = new LinkedHashSet<>();
    private long ticks;

    Lobby(OobConfig config, Reactor reactor, Links links, Consumer<Link> accepted, int roomSize) {
        this.config = config;
        this.reactor = reactor;
        this.links = links;
        this.accepted = accepted;
        this.roomSize = roomSize;
        this.patienceTicks = config.dialTimeout().dividedBy(Pulse.tick(config.heartbeatTimeout())) + 1;
    }

    /** The size at which the two rooms together take at most a quarter of the descriptors. */
    static int roomSize(int descriptorLimit) {
        return Math.max(MIN_ROOM_SIZE, Math.min(MAX_ROOM_SIZE, descriptorLimit / 8));
    }

    void admit(SocketChannel channel) {
        Caller caller = new Caller(channel);
        caller.connection.register(reactor);
        enter(mute, caller);
    }

    void onTick() {
        ticks++;
        for (Set<Caller> room : List.of(mute, challenged)) {
            for (Caller caller : List.copyOf(room)) {
                if (ticks - caller.arrivalTick > patienceTicks) {
                    caller.dismiss("it did not finish in time");
                }
            }
        }
    }

    /** Frees the descriptors of those that have not sent a Hello. */
    void dismissMute(String why) {
        for (Caller caller : List.copyOf(mute)) {
            caller.dismiss(why);
        }
    }

    void close() {
        dismissMute("the network is closing");
        for (Caller caller : List.copyOf(challenged)) {
            caller.dismiss("the network is closing");
        }
    }

    private void enter(Set<Caller> room, Caller caller) {
        room.add(caller);
        if (room.size() > roomSize) {
            room.iterator().next().dismiss("too many callers are waiting");
        }
    }

    private final class Caller implements Connection.Handler {
        private final Handshake handshake = new Handshake.Listener(config.secret(), config.name());
        private final long arrivalTick = ticks;
        private final Connection connection;
        private final String address;

        Caller(SocketChannel channel) {
            this.connection = new Connection(channel, this);
            this.address = connection.remoteAddress();
        }

        @Override
        public void onBytes(ByteBuffer in) {
            Handshake.Step step = handshake.read(in);
            if (step instanceof Handshake.Challenge challenge) {
                leave();
                enter(challenged, this);
                connection.send(challenge.reply());
            } else if (step instanceof Handshake.Established established) {
                Trace.LOG.debug("handshake with {} passed: it is peer {}", address, established.peer());
                leave();
                connection.send(established.reply());
                Link link = links.add(established.peer(), connection);
                links.callBack(() -> accepted.accept(link));
            } else if (step instanceof Handshake.Rejected rejected) {
                connection.send(rejected.reply());
                dismiss(rejected.detail());
            }
        }

        @Override
        public void onEnded(@Nullable Throwable cause) {
            dismiss(cause == null ? "it hung up" : Sockets.describe(cause));
        }

        void dismiss(String why) {
            Trace.LOG.debug("handshake with {} ended: {}", address, why);
            leave();
            connection.close();
        }

        private void leave() {
            mute.remove(this);
            challenged.remove(this);
        }
    }
}
