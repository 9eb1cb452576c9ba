package mpi.internal.connect;

import java.nio.channels.Selector;

/**
 * What all of a rank's pairings work with.
 *
 * @param credit how much of eager messages this rank will hold for each peer
 */
record OwnRank(PeerRegistry registry, int credit, Selector selector, Connector.Listener listener) {
    int process() {
        return registry.self();
    }

    /** Whether the launcher has said that the peer is gone, with or without Finalize. */
    boolean knowsEndOf(int peer) {
        return registry.hasFinalized(peer) || registry.failed().contains(peer);
    }

    /** Reports a peer that is gone before it had a link. */
    void reportEndOf(int peer) {
        listener.onNoLink(
                peer, registry.hasFinalized(peer) ? null : registry.nameOf(peer) + " ended without calling Finalize");
    }

    String cannotReach(int peer, String why) {
        return "rank " + registry.rank() + " on " + registry.host() + " cannot reach "
                + RankContact.describe(registry, peer) + ": " + why;
    }
}
