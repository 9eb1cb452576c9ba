package mpi.internal.engine;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
    private static final int MAX_UNMATCHED_SHOWN = 4;

    private final PeerRegistry registry;
    private final int grantedCredit;
    private final boolean manyThreads;
    private final boolean survivesDeaths;
    private final int first;
    private final @Nullable Peer[] ofOwnJob;
    private final Map<Integer, Peer> ofOtherJobs = new HashMap<>();
    private final List<Peer> known = new ArrayList<>();
    private final MatchQueue<Receive> wildcards = new MatchQueue<>(true);
    private final Set<Long> revoked = new HashSet<>();
    private long count;

    /** Whether a peer has been lost or a context revoked. Until then, no operation needs checking for that. */
    private boolean troubled;

    Matcher(PeerRegistry registry, int grantedCredit, boolean manyThreads, boolean survivesDeaths) {
        this.registry = registry;
        this.grantedCredit = grantedCredit;
        this.manyThreads = manyThreads;
        this.survivesDeaths = survivesDeaths;
        this.first = registry.first();
        this.ofOwnJob = new Peer[registry.size()];
    }

    static Failure neverCompletes(Operation operation, String why) {
        return new Failure(Failure.Kind.PEER_GONE, "waiting in vain for " + operation.describe() + ": " + why);
    }

    PeerRegistry registry() {
        return registry;
    }

    Peer peer(int process) {
        Peer peer = find(process);
        return peer != null ? peer : add(process);
    }

    @Nullable
    Peer find(int process) {
        int rank = process - first;
        return rank >= 0 && rank < ofOwnJob.length ? ofOwnJob[rank] : ofOtherJobs.get(process);
    }

    List<Peer> peers() {
        return known;
    }

    void onPeerLost() {
        troubled = true;
    }

    boolean isTroubled() {
        return troubled;
    }

    void revoke(long context) {
        troubled = true;
        revoked.add(context);
    }

    /** Returns null unless the context is revoked. */
    @Nullable
    Failure revocationOf(Context context) {
        return troubled && revoked.contains(context.id())
                ? new Failure(Failure.Kind.REVOKED, "the communicator has been revoked")
                : null;
    }

    /** Whether a message is under way, or a receive waits for one. */
    boolean hasWork() {
        for (Peer peer : known) {
            if (!peer.isQuiet() || !peer.posted.isEmpty()) {
                return true;
            }
        }
        return !wildcards.isEmpty();
    }

    /** Gives the receive the oldest message that it accepts, or else queues it. */
    void post(Receive receive) {
        Peer sender = receive.source == Context.ANY_SOURCE ? null : sender(receive);
        Arrival arrival =
                sender == null ? oldestOfAll(receive) : sender.arrivals.oldest(receive.contextId(), receive.tag);
        if (arrival == null) {
            receive.postedAs = ++count;
            (sender == null ? wildcards : sender.posted).add(receive);
        } else {
            give(arrival, receive);
            arrival.peer().writeQueued();
        }
    }

    /** Returns whether the receive was still unmatched. */
    boolean withdraw(Receive receive) {
        if (receive.postedAs == 0) {
            return false;
        }
        (receive.source == Context.ANY_SOURCE ? wildcards : sender(receive).posted).remove(receive);
        receive.postedAs = 0;
        return true;
    }

    void abandonAll(Failure why) {
        Set<Receive> all = wildcards.all();
        for (Peer peer : known) {
            all.addAll(peer.posted.all());
        }
        for (Receive receive : all) {
            receive.abandon(why);
        }
    }

    /** Returns the oldest receive or probe that accepts a new message. */
    @Nullable
    Receive takePosted(Peer from, Header message, long size) {
        Receive receive = oldestPosted(from, message.context, message.tag);
        if (receive != null) {
            withdraw(receive);
            receive.onMatch(message.source, message.tag, size);
        }
        return receive;
    }

    /** Keeps a message that no receive has taken at once, and shows it to the probe that has matched it, if one has. */
    void keep(Peer from, Header message, long size, Region data, long offer, @Nullable Receive probe) {
        Arrival arrival = new Arrival(from, ++count, message.context, message.source, message.tag, size, data, offer);
        from.arrivals.add(arrival);
        for (Receive next = probe; next != null; ) {
            withdraw(next);
            give(arrival, next);
            next = next.mode == Receive.Mode.PROBE ? oldestPosted(from, arrival.contextId(), arrival.tag()) : null;
        }
    }

    /** See {@link Operation#whyImpossible}. */
    @Nullable
    Failure whyImpossible(Receive receive, boolean blocked) {
        if (!blocked && !troubled) {
            return null;
        }
        Failure broken = whyBroken(receive.context, receive.tag);
        if (broken != null) {
            return broken;
        }
        if (receive.source != Context.ANY_SOURCE) {
            Peer peer = sender(receive);
            return (peer.loss() != null || (blocked && isGone(peer.process))) ? peer.absence(receive) : null;
        }
        // Another thread of this rank may be the one to send, as when it tells a listener to stop.
        boolean allGone = blocked && (receive.context.isInter() || (!manyThreads && receive.context.size() > 1));
        for (int member : receive.context.members()) {
            allGone = allGone && (member == registry.self() || isGone(member));
        }
        Failure loss = lossAmong(receive.context, receive.context.acknowledged);
        return loss != null || !allGone ? loss : neverCompletes(receive, "all the other ranks have called Finalize");
    }

    /** Why an operation with a rank that is well cannot complete. In a collective, that rank may have given up. */
    @Nullable
    Failure whyBroken(Context context, int tag) {
        Failure revocation = revocationOf(context);
        return revocation == null && troubled && survivesDeaths && tag < Context.ANY_TAG
                ? lossAmong(context, Set.of())
                : revocation;
    }

    /** Writes {@code , which has sent it tag 8}, or nothing. */
    String describeUnmatched(Receive receive) {
        boolean named = receive.source != Context.ANY_SOURCE;
        Set<String> unmatched = new LinkedHashSet<>();
        for (Peer peer : named ? List.of(sender(receive)) : known) {
            for (Arrival arrival : peer.arrivals.all()) {
                unmatched.add((arrival.tag() >= 0 ? "tag " + arrival.tag() : "part of a collective")
                        + (arrival.contextId() == receive.contextId() ? "" : " on another communicator")
                        + (named ? "" : " from " + peer.name()));
            }
        }
        List<String> shown = List.copyOf(unmatched).subList(0, Math.min(unmatched.size(), MAX_UNMATCHED_SHOWN));
        return shown.isEmpty()
                ? ""
                : (named ? ", which has sent it " : ", and has been sent ")
                        + String.join(", ", shown)
                        + (unmatched.size() > shown.size() ? " and more" : "");
    }

    private Peer add(int process) {
        Peer peer = new Peer(process, this, grantedCredit);
        if (registry.rankOf(process) >= 0) {
            ofOwnJob[process - first] = peer;
        } else {
            ofOtherJobs.put(process, peer);
        }
        known.add(peer);
        return peer;
    }

    private static void give(Arrival arrival, Receive receive) {
        receive.onMatch(arrival.source(), arrival.tag(), arrival.size());
        if (receive.mode != Receive.Mode.PROBE) {
            arrival.peer().arrivals.remove(arrival);
        }
        if (receive.takesData()) {
            arrival.peer().deliver(arrival, receive);
        } else {
            receive.found = arrival;
            receive.complete();
        }
    }

    private @Nullable Receive oldestPosted(Peer from, long context, int tag) {
        Receive named = from.posted.oldest(context, tag);
        return wildcards.isEmpty() ? named : MatchQueue.older(named, wildcards.oldest(context, tag));
    }

    private @Nullable Failure lossAmong(Context context, Set<Integer> except) {
        for (int member : context.members()) {
            Peer peer = find(member);
            if (peer != null && peer.loss() != null && !except.contains(member)) {
                return peer.loss();
            }
        }
        return null;
    }

    /** Only the launcher knows about a rank to which there is no link. */
    private boolean isGone(int process) {
        Peer peer = find(process);
        return (peer == null || peer.state() == Peer.State.UNUSED) ? registry.hasFinalized(process) : peer.isGone();
    }

    private Peer sender(Receive receive) {
        return peer(receive.context.members()[receive.source]);
    }

    private @Nullable Arrival oldestOfAll(Receive receive) {
        Arrival oldest = null;
        for (int i = 0; i < known.size(); i++) {
            oldest = MatchQueue.older(oldest, known.get(i).arrivals.oldest(receive.contextId(), receive.tag));
        }
        return oldest;
    }
}
