package mpi.internal.engine;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import mpi.internal.Failure;
import mpi.internal.connect.PeerRegistry;
import mpi.internal.data.Region;
import mpi.internal.link.Header;
import org.jspecify.annotations.Nullable;

/**
 * Pairs receives with messages, oldest first on both sides. Each peer has its own queues, so that a flood from one does
 * not slow the search for another's; a running count orders them against each other and against wildcards.
 */
final class Matcher {
    private final PeerRegistry registry;
    private final int grantedCredit;
    private final boolean manyThreads;
    private final @Nullable Peer[] byRank;
    private final List<Peer> known = new ArrayList<>();
    private final ArrayDeque<Receive> wildcards = new ArrayDeque<>();
    private long count;
    private boolean anyLost;

    Matcher(PeerRegistry registry, int grantedCredit, boolean manyThreads) {
        this.registry = registry;
        this.grantedCredit = grantedCredit;
        this.manyThreads = manyThreads;
        this.byRank = new Peer[registry.size()];
    }

    static Failure neverCompletes(Operation operation, String why) {
        return new Failure(Failure.Kind.PEER_GONE, "waiting in vain for " + operation.describe() + ": " + why);
    }

    Peer peer(int rank) {
        Peer peer = byRank[rank];
        if (peer == null) {
            peer = new Peer(rank, this, grantedCredit);
            byRank[rank] = peer;
            known.add(peer);
        }
        return peer;
    }

    List<Peer> peers() {
        return known;
    }

    void onPeerLost() {
        anyLost = true;
    }

    boolean hasLostAny() {
        return anyLost;
    }

    /** Gives the receive the oldest message that it accepts, or else queues it. */
    void post(Receive receive) {
        Arrival arrival =
                receive.source == Context.ANY_SOURCE ? oldestOfAll(receive) : oldest(sender(receive), receive);
        if (arrival == null) {
            receive.postedAs = ++count;
            queueOf(receive).add(receive);
            return;
        }
        receive.onMatch(arrival.source(), arrival.tag(), arrival.size());
        if (receive.mode != Receive.Mode.PROBE) {
            arrival.peer().arrivals.remove(arrival);
        }
        if (receive.mode == Receive.Mode.RECEIVE) {
            arrival.peer().deliver(arrival, receive);
        } else {
            receive.claimed = arrival;
            receive.complete();
        }
    }

    /** Returns whether the receive was still unmatched. */
    boolean withdraw(Receive receive) {
        boolean posted = receive.postedAs != 0 && queueOf(receive).remove(receive);
        receive.postedAs = 0;
        return posted;
    }

    void abandonAll(Failure why) {
        List<Receive> all = new ArrayList<>(wildcards);
        for (Peer peer : known) {
            all.addAll(peer.posted);
        }
        for (Receive receive : all) {
            receive.abandon(why);
        }
    }

    /** Returns the oldest receive or claim that accepts a new message, and satisfies the probes before it. */
    @Nullable
    Receive takePosted(Peer from, Header message, long size) {
        while (true) {
            Receive named = firstAccepting(from.posted, message);
            Receive wildcard = firstAccepting(wildcards, message);
            boolean wildcardFirst = named == null || (wildcard != null && wildcard.postedAs < named.postedAs);
            Receive receive = wildcardFirst ? wildcard : named;
            if (receive == null) {
                return null;
            }
            withdraw(receive);
            receive.onMatch(message.source, message.tag, size);
            if (receive.mode != Receive.Mode.PROBE) {
                return receive;
            }
            receive.complete();
        }
    }

    /** Keeps a message for the claim that has matched it, or else for a later receive. */
    void keep(Peer from, Header message, long size, @Nullable Region data, long offer, @Nullable Receive claim) {
        Arrival arrival = new Arrival(from, ++count, message.context, message.source, message.tag, size, data, offer);
        if (claim == null) {
            from.arrivals.add(arrival);
        } else {
            claim.claimed = arrival;
            claim.complete();
        }
    }

    /** See {@link Operation#whyImpossible}. */
    @Nullable
    Failure whyImpossible(Receive receive, boolean blocked) {
        if (!blocked && !anyLost) {
            return null;
        }
        if (receive.source != Context.ANY_SOURCE) {
            Peer peer = sender(receive);
            return (peer.loss() != null || (blocked && isGone(peer.rank))) ? peer.absence(receive) : null;
        }
        // Another thread of this rank may be the one to send, as when it tells a listener to stop.
        boolean allGone = blocked && !manyThreads && receive.context.size() > 1;
        for (int member : receive.context.members()) {
            Peer peer = byRank[member];
            if (peer != null && peer.loss() != null) {
                return peer.loss();
            }
            allGone = allGone && (member == registry.rank() || isGone(member));
        }
        return allGone ? neverCompletes(receive, "all the other ranks have called Finalize") : null;
    }

    /** Only the launcher knows about a rank to which there is no link. */
    private boolean isGone(int rank) {
        Peer peer = byRank[rank];
        return (peer == null || peer.state() == Peer.State.UNUSED) ? registry.hasFinalized(rank) : peer.isGone();
    }

    private Peer sender(Receive receive) {
        return peer(receive.context.members()[receive.source]);
    }

    private ArrayDeque<Receive> queueOf(Receive receive) {
        return receive.source == Context.ANY_SOURCE ? wildcards : sender(receive).posted;
    }

    private @Nullable Arrival oldestOfAll(Receive receive) {
        Arrival oldest = null;
        for (int i = 0; i < known.size(); i++) {
            Arrival arrival = oldest(known.get(i), receive);
            if (arrival != null && (oldest == null || arrival.order() < oldest.order())) {
                oldest = arrival;
            }
        }
        return oldest;
    }

    private static @Nullable Arrival oldest(Peer peer, Receive receive) {
        if (!peer.arrivals.isEmpty()) {
            for (Arrival arrival : peer.arrivals) {
                if (receive.accepts(arrival.context(), arrival.tag())) {
                    return arrival;
                }
            }
        }
        return null;
    }

    private static @Nullable Receive firstAccepting(ArrayDeque<Receive> receives, Header message) {
        if (!receives.isEmpty()) {
            for (Receive receive : receives) {
                if (receive.accepts(message.context, message.tag)) {
                    return receive;
                }
            }
        }
        return null;
    }
}
