package mpi.internal.engine;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import mpi.internal.Failure;
import mpi.internal.connect.Connector;
import mpi.internal.connect.PeerRegistry;
import mpi.internal.data.Region;
import mpi.internal.link.FrameLink;
import mpi.internal.link.PeerSocket;
import mpi.internal.link.SharedLink;
import org.jspecify.annotations.Nullable;

/**
 * One rank's point-to-point messaging. Any thread may call it: one lock guards everything, and whichever thread waits
 * does the work for all. While none does, the connector's thread keeps the links moving, slowly.
 */
@SuppressWarnings("ThreadPriorityCheck") // Yielding is for speed alone.
public final class Engine {
    private static final long MAX_UNRECEIVED_BYTES = 128 << 20;
    private static final long MIN_CREDIT = 128 << 10;
    private static final long MAX_CREDIT = 32 << 20;

    /** How many turns a call that does not wait gives the links, at most. */
    private static final int MAX_TURNS = 256;

    /** A few microseconds. Any longer is lost in full whenever the scheduler has put two ranks on one core. */
    private static final int SPINS = 128;

    private static final long YIELD_NANOS = 1_000_000;
    private static final long FAILURE_CHECK_NANOS = 50_000_000;
    private static final long RENAME_NANOS = 1_000_000_000;
    private static final long LINGER_NANOS = 30_000_000_000L;

    private final PeerRegistry registry;

    /** Fair, so that a thread that polls cannot starve the others. */
    private final ReentrantLock lock = new ReentrantLock(true);

    private final int credit;
    private final int spins;
    private final Matcher matcher;
    private final Poller poller;
    private final List<CompoundOperation> tasks = new ArrayList<>();
    private final @Nullable Connector connector;
    private boolean closing;

    /** Why nothing can be awaited any more. */
    private @Nullable Failure fatalFailure;

    /** Returns once every rank of the job has got this far. */
    public Engine(PeerRegistry registry, Map<String, String> environment, boolean manyThreads) throws IOException {
        this.registry = registry;
        long budget = Math.min(MAX_UNRECEIVED_BYTES, Runtime.getRuntime().maxMemory() / 4);
        credit = (int) Math.max(MIN_CREDIT, Math.min(MAX_CREDIT, budget / registry.size()));
        spins = hasOwnCore(environment) ? SPINS : 0;
        matcher = new Matcher(registry, credit, manyThreads);
        poller = new Poller(lock);
        connector = registry.size() == 1 ? null : new Connector(registry, environment, credit, new Events());
        if (connector != null) {
            connector.start();
        }
    }

    public Operation send(Context context, int target, int tag, Region data, boolean synchronous) {
        if (target == Context.PROC_NULL) {
            return Operation.DONE;
        }
        try (Change change = new Change()) {
            Peer peer = matcher.peer(context.members()[target]);
            if (peer.state() == Peer.State.UNUSED) {
                connect(peer);
            } else if (data.size() <= SendQueue.MAX_EAGER_BYTES && !peer.outbox.hasCreditFor(data.size())) {
                // A rank that only sends has not seen the credit that came back.
                drain();
            }
            return peer.send(context, target, tag, data, synchronous);
        }
    }

    public Receive receive(Context context, int source, int tag, Region buffer) {
        return post(new Receive(matcher, Receive.Mode.RECEIVE, context, source, tag, buffer));
    }

    public Receive probe(Receive.Mode mode, Context context, int source, int tag) {
        return post(new Receive(matcher, mode, context, source, tag, Region.EMPTY));
    }

    /** Receives the message that a finished probe of mode CLAIM has set aside. */
    public Receive receiveClaimed(Receive claim, Region buffer) {
        Arrival arrival = claim.claimed;
        if (arrival == null) {
            return receive(claim.context, Context.PROC_NULL, Context.ANY_TAG, buffer);
        }
        Receive receive = new Receive(matcher, Receive.Mode.RECEIVE, claim.context, claim.source, claim.tag, buffer);
        receive.onMatch(arrival.source(), arrival.tag(), arrival.size());
        try (Change change = new Change()) {
            arrival.peer().deliver(arrival, receive);
            return receive;
        }
    }

    public void start(CompoundOperation task) {
        try (Change change = new Change()) {
            tasks.add(task);
            advanceTasks();
        }
    }

    public void cancel(Operation operation) {
        try (Change change = new Change()) {
            if (!operation.isDone()) {
                operation.cancel();
                poller.poll();
            }
        }
    }

    /** Gives up an operation whose result no longer matters. */
    public void abandon(Operation operation, Failure why) {
        try (Change change = new Change()) {
            if (!operation.isDone()) {
                operation.abandon(why);
            }
        }
    }

    /** Returns whether the operation is done, and does no work. */
    public boolean isDone(Operation operation) {
        lock.lock();
        try {
            return operation.isDone();
        } finally {
            lock.unlock();
        }
    }

    /** Does what work there is, and returns whether the operation is done. */
    public boolean test(Operation operation) {
        lock.lock();
        try {
            int turns = 0;
            while (!operation.isDone() && turns++ < MAX_TURNS && progress()) {
                poller.wakeUp();
            }
            failIfImpossible(operation, false);
            if (operation.isDone()) {
                return true;
            }
        } finally {
            lock.unlock();
        }
        if (spins == 0) {
            // The caller is likely to be in a loop, and the rank that it waits for to need this core.
            Thread.yield();
        }
        return false;
    }

    /** Returns once the operation is done. An interrupt is kept for later, as a message cannot be half received. */
    public void await(Operation operation) {
        if (operation.equals(Operation.DONE)) {
            return;
        }
        lock.lock();
        try {
            while (!operation.isDone()) {
                if (!spin()) {
                    awaitProgress(operation);
                } else if (matcher.hasLostAny()) {
                    failIfImpossible(operation, false);
                }
                poller.wakeUp();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Delivers what was sent, and closes every link. It waits for a peer only if that has yet to take something. */
    public void close() {
        Failure finalized = new Failure(Failure.Kind.OTHER, "MPI.Finalize has been called");
        try (Change change = new Change()) {
            closing = true;
            matcher.abandonAll(finalized);
            for (Peer peer : matcher.peers()) {
                if (peer.link() != null || peer.state() == Peer.State.CONNECTING) {
                    peer.outbox.sayGoodbye();
                }
            }
        }
        await(new Delivery());
        finishLinks();
        await(new Lingering());
        // Only now, because a link may need healing to deliver its last frames.
        if (connector != null) {
            connector.stop();
        }
        closeLinks(finalized);
    }

    private static boolean hasOwnCore(Map<String, String> environment) {
        return switch (environment.getOrDefault("OMPI_MCA_mpi_yield_when_idle", "")) {
            case "1", "true" -> false;
            case "0", "false" -> true;
            default -> !environment.containsKey("JRUN_OVERSUBSCRIBED");
        };
    }

    private void finishLinks() {
        try (Change change = new Change()) {
            for (Peer peer : matcher.peers()) {
                FrameLink link = peer.link();
                if (link != null && link.finish()) {
                    poller.close(peer, null);
                }
            }
        }
    }

    private void closeLinks(Failure finalized) {
        lock.lock();
        try {
            for (Peer peer : matcher.peers()) {
                poller.close(peer, null);
            }
            fatalFailure = finalized;
            poller.shutDown();
        } finally {
            lock.unlock();
        }
    }

    private Receive post(Receive receive) {
        if (receive.source == Context.PROC_NULL) {
            receive.onMatch(Context.PROC_NULL, Context.ANY_TAG, 0);
            receive.complete();
            return receive;
        }
        try (Change change = new Change()) {
            matcher.post(receive);
            return receive;
        }
    }

    private void connect(Peer peer) {
        if (peer.rank == registry.rank()) {
            install(peer, SharedLink.toSelf(), credit);
        } else if (fatalFailure != null) {
            poller.close(peer, fatalFailure);
        } else {
            peer.onConnecting();
            Objects.requireNonNull(connector).dial(peer.rank);
        }
    }

    private void install(Peer peer, FrameLink link, int peerCredit) {
        peer.onLink(link, peerCredit);
        poller.add(peer, link);
        peer.writeQueued();
    }

    private boolean progress() {
        boolean moved = poller.poll();
        return tasks.isEmpty() ? moved : advanceTasks() || moved;
    }

    private boolean advanceTasks() {
        boolean moved = false;
        int kept = 0;
        for (int i = 0; i < tasks.size(); i++) {
            CompoundOperation task = tasks.get(i);
            moved |= !task.isDone() && task.advance();
            if (!task.isDone()) {
                tasks.set(kept++, task);
            }
        }
        tasks.subList(kept, tasks.size()).clear();
        return moved;
    }

    /** Moves frames only: a task may call a user's function, which belongs on a thread that waits for it. */
    private void drain() {
        int turns = 0;
        while (turns++ < MAX_TURNS && poller.poll()) {
            poller.wakeUp();
        }
    }

    /** Returns whether anything moved. */
    private boolean spin() {
        // Polling a socket is a system call already, and a yield adds little to it.
        int limit = poller.hasStreams() ? 0 : spins;
        for (int turn = 0; !progress(); turn++) {
            if (turn >= limit || lock.hasQueuedThreads()) {
                return false;
            }
            Thread.onSpinWait();
        }
        return true;
    }

    /** Yields for a while and then sleeps. A long wait shows in the thread's name, and so in a thread dump. */
    private void awaitProgress(Operation operation) {
        long startNanos = System.nanoTime();
        Thread thread = Thread.currentThread();
        String name = null;
        boolean interrupted = false;
        boolean moved = false;
        while (!moved && !operation.isDone()) {
            long idleNanos = System.nanoTime() - startNanos;
            if (name == null && idleNanos >= RENAME_NANOS) {
                name = thread.getName();
                thread.setName(name + " [waits for " + operation.describe() + "]");
            }
            if (idleNanos < YIELD_NANOS) {
                lock.unlock();
                Thread.yield();
                lock.lock();
            } else if ((idleNanos < FAILURE_CHECK_NANOS && fatalFailure == null)
                    || !failIfImpossible(operation, true)) {
                try {
                    moved = poller.sleep();
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
            moved |= progress();
        }
        if (name != null) {
            thread.setName(name);
        }
        if (interrupted) {
            thread.interrupt();
        }
    }

    private boolean failIfImpossible(Operation operation, boolean blocked) {
        if (operation.isDone()) {
            return true;
        }
        Failure cause;
        try {
            cause = fatalFailure != null ? fatalFailure : operation.whyImpossible(blocked);
        } catch (RuntimeException launcherIsLost) {
            cause = new Failure(Failure.Kind.OTHER, String.valueOf(launcherIsLost.getMessage()));
        }
        if (cause != null) {
            operation.abandon(cause);
        }
        return cause != null;
    }

    /** Holds the lock for a change that a sleeping thread may have to act on. */
    private final class Change implements AutoCloseable {
        Change() {
            lock.lock();
        }

        @Override
        public void close() {
            poller.wakeUp();
            lock.unlock();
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
            return (peer == null ? "a rank" : "rank " + peer.rank) + " to receive what was sent before Finalize";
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
            try (Change change = new Change()) {
                if (!closing) {
                    matcher.peer(peer).onConnecting();
                }
                return matcher.peer(peer).state() == Peer.State.CONNECTING;
            }
        }

        @Override
        public void onLink(int peer, FrameLink link, int peerCredit) {
            try (Change change = new Change()) {
                install(matcher.peer(peer), link, peerCredit);
            }
        }

        @Override
        public void onReconnected(int peer, PeerSocket socket) {
            try (Change change = new Change()) {
                poller.resume(matcher.peer(peer), socket);
            }
        }

        @Override
        public void onNoLink(int rank, @Nullable String trouble) {
            try (Change change = new Change()) {
                Peer peer = matcher.peer(rank);
                FrameLink link = peer.link();
                if (link != null) {
                    // What has arrived still counts, and may end the link in good order.
                    poller.selectNow();
                    drain();
                    // With no last frame, which would tell the peer that this rank has ended.
                    link.close();
                }
                if (peer.state() != Peer.State.CLOSED && peer.state() != Peer.State.LOST) {
                    poller.close(peer, trouble == null ? null : new Failure(Failure.Kind.PEER_GONE, trouble));
                }
            }
        }

        @Override
        public void onBroken(String why) {
            try (Change change = new Change()) {
                fatalFailure = new Failure(Failure.Kind.OTHER, "rank " + registry.rank() + " cannot go on: " + why);
            }
        }

        @Override
        public void onTick() {
            poller.onTick();
            if (lock.tryLock()) {
                try {
                    poller.selectNow();
                    drain();
                } finally {
                    lock.unlock();
                }
            }
        }
    }
}
