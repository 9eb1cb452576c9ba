package mpi.internal.connect;

import java.io.IOException;
import jrun.net.Sockets;
import mpi.internal.link.PeerSocket;
import mpi.internal.link.TcpLink;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the TCP link to one rank supplied with a connection, from the first to the last. Either side dials when it has
 * none, or when the one that it has is silent; that one stays in use until another is there. It gives up when the rank
 * has ended, or when nothing has arrived for the heartbeat time-out and the rank is not merely stopped.
 */
final class TcpPairing implements Pairing, TcpCall.Listener {
    /** So many connections in a row that carry nothing are no accident. */
    private static final int FRUITLESS_CONNECTIONS = 3;

    private static final long FRUITLESS_PAUSE_NANOS = 50_000_000;

    private static final String LARGE_PACKETS = "new connections work, but large packets never arrive."
            + " Check that the MTU is the same on both hosts and on the path between them";

    /** How long one direction of the link has stood still. */
    private static final class Standstill {
        long count;
        long nanos;
        int connections;

        /** Returns whether it has moved. */
        boolean update(long newCount, long elapsedNanos) {
            boolean moved = newCount != count;
            count = newCount;
            nanos += elapsedNanos;
            if (moved) {
                reset();
            }
            return moved;
        }

        void reset() {
            nanos = 0;
            connections = 0;
        }

        boolean isFruitlessFor(long leastNanos) {
            return connections >= FRUITLESS_CONNECTIONS && nanos >= leastNanos;
        }
    }

    private final OwnRank own;
    private final TcpResources resources;
    private final LinkTimes times;
    private final PeerAddresses addresses;
    private final int peer;
    private final Standstill inbound = new Standstill();
    private final Standstill outbound = new Standstill();

    private @Nullable TcpLink link;
    private @Nullable TcpCall call;

    /** Once the pairing is over, what a caller is told. */
    private int refusal;

    private long silentNanos;
    private long stoppedNanos;
    private int ownSerial;
    private int peerSerial;

    TcpPairing(OwnRank own, TcpResources resources, int peer) {
        this.own = own;
        this.resources = resources;
        this.times = resources.times;
        this.addresses = new PeerAddresses(own.registry(), resources.ownAddresses, peer);
        this.peer = peer;
    }

    @Override
    public void dial() {
        if (!isOver() && link == null && call == null) {
            call = new TcpCall(own, resources, addresses, peer, this);
        }
    }

    @Override
    public void onCaller(PeerSocket socket, Greeting greeting) {
        if (link != null && link.state() == TcpLink.State.CLOSED) {
            end(Greeting.CLOSED);
        }
        boolean ownGreetingWins = call != null && call.hasGreeted() && own.process() < peer;
        if (isOver()) {
            Greeting.refuse(socket, refusal);
        } else if (ownGreetingWins || greeting.serial() < peerSerial) {
            Greeting.refuse(socket, Greeting.DECLINED);
        } else if (link == null && !own.listener().onIncoming(peer)) {
            end(Greeting.FINALIZING);
            Greeting.refuse(socket, refusal);
        } else {
            nextGreeting().answer(socket);
            handOver(socket, greeting);
        }
    }

    @Override
    public boolean onTime(long elapsedNanos) {
        if (link != null && link.state() == TcpLink.State.CLOSED) {
            end(Greeting.CLOSED);
        }
        if (isOver()) {
            return false;
        }
        boolean heard = inbound.update(link == null ? 0 : link.received(), elapsedNanos);
        outbound.update(link == null ? 0 : link.acknowledged(), elapsedNanos);
        silentNanos = heard ? 0 : silentNanos + elapsedNanos;
        if (link != null) {
            judge(link);
        }
        if (call != null) {
            advance(call, elapsedNanos);
        }
        return call != null && !call.findsPeerStopped();
    }

    @Override
    public Greeting nextGreeting() {
        return new Greeting(own.process(), own.credit(), 0, ++ownSerial);
    }

    @Override
    public void onAnswer(PeerSocket socket, Greeting answer) {
        if (answer.process() == peer) {
            handOver(socket, answer);
            return;
        }
        Sockets.closeQuietly(socket.channel());
        giveUp(
                answer.process() == Greeting.FINALIZING
                        ? null
                        : explain(cannotReach("it has closed its end of the link")));
    }

    /** A firewall can refuse too, but does not close connections in good order. */
    @Override
    public void onPortClosed() {
        if (link != null && link.state() == TcpLink.State.HUNG_UP) {
            onPeerEnded();
        }
    }

    @Override
    public void onUnreachable(String why, boolean lasting) {
        inbound.connections = 0;
        if (lasting && link == null && inbound.nanos >= NOTICE_DELAY_NANOS) {
            giveUp(cannotReach(why));
        } else if (inbound.nanos >= times.timeout() && (link == null || needsConnection(link))) {
            giveUp(cannotReach("nothing has arrived for " + times.describe() + ", and " + why));
        }
    }

    @Override
    public void onNeverAnswered() {
        giveUp(cannotReach(LARGE_PACKETS));
    }

    private boolean needsConnection(TcpLink current) {
        return current.state() != TcpLink.State.CONNECTED
                || (silentNanos >= times.silence() && RankContact.hasPort(own.registry(), peer));
    }

    /** Starts a call or ends it, as the link needs. */
    private void judge(TcpLink current) {
        if (!needsConnection(current)) {
            // Once greeted, the peer may have changed over already.
            if (call != null && !call.hasGreeted()) {
                closeCall();
            }
        } else if (call == null && inbound.isFruitlessFor(times.timeout())) {
            giveUp(cannotReach(LARGE_PACKETS));
        } else if (call == null && (!inbound.isFruitlessFor(0) || silentNanos >= FRUITLESS_PAUSE_NANOS)) {
            if (inbound.connections > 0 && current.state() == TcpLink.State.CONNECTED) {
                addresses.onStalled();
            }
            call = new TcpCall(own, resources, addresses, peer, this);
        }
    }

    private void advance(TcpCall current, long elapsedNanos) {
        if ((link != null || !current.hasGreeted()) && own.knowsEndOf(peer)) {
            onPeerEnded();
            return;
        }
        if (current.findsPeerStopped()) {
            inbound.reset();
            outbound.reset();
            warnOnceIfUnproven(elapsedNanos);
        }
        current.onTime();
    }

    /** Before the first handshake, a stopped rank cannot be told from another program that has its address. */
    private void warnOnceIfUnproven(long elapsedNanos) {
        if (link == null && stoppedNanos < times.timeout()) {
            stoppedNanos += elapsedNanos;
            if (stoppedNanos >= times.timeout()) {
                System.err.println("mpi: rank " + own.registry().rank() + " goes on waiting for "
                        + RankContact.describe(own.registry(), peer) + ", whose port accepts but has not answered for "
                        + times.describe() + ". If that rank is not stopped, choose the network with"
                        + " --mca btl_tcp_if_include");
            }
        }
    }

    private void handOver(PeerSocket socket, Greeting theirs) {
        closeCall();
        peerSerial = theirs.serial();
        silentNanos = 0;
        inbound.connections++;
        outbound.connections++;
        try {
            addresses.onProven(socket.channel());
        } catch (IOException closed) {
            // The link finds that too.
        }
        socket.channel().keyFor(own.selector()).cancel();
        if (link == null) {
            inbound.reset();
            int budget = Math.min(own.credit(), theirs.credit());
            link = new TcpLink(socket, resources.pool, budget, times.heartbeat(), own.selector());
            own.listener().onLink(peer, link, theirs.credit());
        } else {
            own.listener().onReconnected(peer, socket);
        }
    }

    private void onPeerEnded() {
        if (link == null) {
            end(Greeting.CLOSED);
            own.reportEndOf(peer);
        } else {
            giveUp(explain(own.registry().nameOf(peer)
                    + " ended without calling Finalize, or was cut off (its link has closed)"));
        }
    }

    /** A peer that gets none of this rank's large packets gives up first, and may then end. */
    private String explain(String apparentCause) {
        return outbound.isFruitlessFor(times.timeout() / 2) ? cannotReach(LARGE_PACKETS) : apparentCause;
    }

    private String cannotReach(String why) {
        return own.cannotReach(peer, why);
    }

    private void giveUp(@Nullable String trouble) {
        end(Greeting.CLOSED);
        own.listener().onNoLink(peer, trouble);
    }

    private boolean isOver() {
        return refusal != 0;
    }

    private void end(int reason) {
        refusal = reason;
        link = null;
        closeCall();
    }

    private void closeCall() {
        if (call != null) {
            call.close();
            call = null;
        }
    }
}
