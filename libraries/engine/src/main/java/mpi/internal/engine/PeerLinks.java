package mpi.internal.engine;

import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import mpi.internal.Failure;
import mpi.internal.connect.Connector;
import mpi.internal.connect.PeerRegistry;
import mpi.internal.engine.ProgressLoop.Change;
import mpi.internal.link.FrameLink;
import mpi.internal.link.PeerSocket;
import mpi.internal.link.SharedLink;
import org.jspecify.annotations.Nullable;

/** Gives each {@link Peer} its link when it is first needed, puts healed connections in place, and closes them all. */
final class PeerLinks {
    private static final long LINGER_NANOS = 30_000_000_000L;

    private final PeerRegistry registry;
    private final Map<String, String> environment;
    private final int credit;
    private final Matcher matcher;
    private final ProgressLoop loop;
    private final Poller poller;
    private @Nullable Connector connector;
    private boolean closing;

    PeerLinks(PeerRegistry registry, Map<String, String> environment, int credit, Matcher matcher, ProgressLoop loop) {
        this.registry = registry;
        this.environment = environment;
        this.credit = credit;
        this.matcher = matcher;
        this.loop = loop;
        this.poller = loop.poller();
    }

    /** Returns once every rank of the job has got this far. */
    Connector startConnector() throws IOException {
        connector = new Connector(registry, environment, credit, new Events());
        connector.start();
        return connector;
    }

    void openToOtherJobs() throws IOException {
        try (Change change = loop.change()) {
            (connector != null ? connector : startConnector()).openToOtherJobs();
        }
    }

    /** For a peer that has not been used yet. It needs the lock. */
    void connect(Peer peer) {
        Failure fatalFailure = loop.fatalFailure();
        if (peer.process == registry.self()) {
            install(peer, SharedLink.toSelf(), credit);
        } else if (fatalFailure != null) {
            poller.close(peer, fatalFailure);
        } else {
            peer.onConnecting();
            Objects.requireNonNull(connector).dial(peer.process);
        }
    }

    /** Refuses new links from now on, and queues a last frame on each that there is. It needs the lock. */
    void sayGoodbye() {
        closing = true;
        for (Peer peer : matcher.peers()) {
            if (peer.link() != null || peer.state() == Peer.State.CONNECTING) {
                peer.outbox.sayGoodbye();
            }
        }
    }

    /** Follows {@link #sayGoodbye}. It waits for a peer only if that has yet to take something. */
    void awaitClosed() {
        loop.await(new Delivery());
        finishLinks();
        loop.await(new Lingering());
    }

    /** No link is made or healed after this. */
    void stop() {
        if (connector != null) {
            connector.stop();
        }
    }

    private void install(Peer peer, FrameLink link, int peerCredit) {
        peer.onLink(link, peerCredit);
        poller.add(peer, link);
        peer.writeQueued();
    }

    private void finishLinks() {
        try (Change change = loop.change()) {
            for (Peer peer : matcher.peers()) {
                FrameLink link = peer.link();
                if (link != null && link.finish()) {
                    poller.close(peer, null);
                }
            }
        }
    }

    /** Done when nothing that this rank has sent or accepted is unfinished. */
    private final class Delivery extends Operation {
        @Override
        public boolean isDone() {
            return super.isDone() || busyPeer() == null;
        }

        @Override
        public String describe() {
            Peer peer = busyPeer();
            return (peer == null ? "a rank" : peer.name()) + " to receive what was sent before Finalize";
        }

        @Override
        public int[] awaited() {
            Peer peer = busyPeer();
            return peer == null ? NOBODY_KNOWN : new int[] {peer.process};
        }

        private @Nullable Peer busyPeer() {
            for (Peer peer : matcher.peers()) {
                if (!peer.isQuiet()) {
                    return peer;
                }
            }
            return null;
        }
    }

    /**
     * Done when the peers have closed the links that this rank has finished with, or have had long enough. A TCP link
     * has a time-out of its own, and until it closes, only this rank may have the last of what it sent.
     */
    private final class Lingering extends Operation {
        private final long startNanos = System.nanoTime();

        @Override
        public boolean isDone() {
            return super.isDone()
                    || !poller.hasLinks()
                    || (System.nanoTime() - startNanos > LINGER_NANOS && !poller.hasTcpLinks());
        }

        @Override
        public String describe() {
            return "its connections to close";
        }
    }

    private final class Events implements Connector.Listener {
        @Override
        public boolean onIncoming(int peer) {
            try (Change change = loop.change()) {
                if (!closing) {
                    matcher.peer(peer).onConnecting();
                }
                return matcher.peer(peer).state() == Peer.State.CONNECTING;
            }
        }

        @Override
        public void onLink(int peer, FrameLink link, int peerCredit) {
            try (Change change = loop.change()) {
                install(matcher.peer(peer), link, peerCredit);
            }
        }

        @Override
        public void onReconnected(int peer, PeerSocket socket) {
            try (Change change = loop.change()) {
                poller.resume(matcher.peer(peer), socket);
            }
        }

        @Override
        public void onNoLink(int process, @Nullable String trouble) {
            try (Change change = loop.change()) {
                Peer peer = matcher.peer(process);
                FrameLink link = peer.link();
                if (link != null) {
                    // What has arrived still counts, and may end the link in good order.
                    poller.selectNow();
                    loop.drain();
                    // With no last frame, which would tell the peer that this rank has ended.
                    link.close();
                }
                if (peer.state() != Peer.State.CLOSED && peer.state() != Peer.State.LOST) {
                    poller.close(peer, trouble == null ? null : new Failure(Failure.Kind.PEER_FAILED, trouble));
                }
            }
        }

        @Override
        public void onBroken(String why) {
            loop.shutDown("rank " + registry.rank() + " cannot go on: " + why);
        }

        @Override
        public void onTick() {
            loop.onTick();
        }
    }
}
