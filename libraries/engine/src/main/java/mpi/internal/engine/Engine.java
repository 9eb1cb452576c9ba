package mpi.internal.engine;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import mpi.internal.FailedCall;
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
 * does the work for all. While none does, a {@link ProgressThread} carries on what was left under way, and otherwise
 * the connector's thread keeps the links moving, slowly.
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
    private static final long LONG_WAIT_NANOS = 1_000_000_000;
    private static final long LINGER_NANOS = 30_000_000_000L;

    private static final ThreadLocal<@Nullable Receive> SPARE = new ThreadLocal<>();

    private final PeerRegistry registry;

    /** Fair, so that a thread that polls cannot starve the others. */
    private final ReentrantLock lock = new ReentrantLock(true);

    private final int credit;
    private final int spins;
    private final Matcher matcher;
    private final Poller poller;
    private final List<CompoundOperation> tasks = new ArrayList<>();
    private final LongWaits longWaits;
    private final Map<String, String> environment;
    private final boolean checksCollectives;
    private @Nullable Connector connector;
    private @Nullable ProgressThread progressThread;

    /** Rises with each call of the application's. The progress thread reads it without the lock, as a hint. */
    private int calls;

    private int waiters;
    private boolean closing;

    /** Why nothing can be awaited any more. */
    private @Nullable Failure fatalFailure;

    /** Returns once every rank of the job has got this far. */
    public Engine(PeerRegistry registry, Map<String, String> environment, boolean manyThreads) throws IOException {
        this.registry = registry;
        this.environment = environment;
        long budget = Math.min(MAX_UNRECEIVED_BYTES, Runtime.getRuntime().maxMemory() / 4);
        credit = (int) Math.max(MIN_CREDIT, Math.min(MAX_CREDIT, budget / registry.size()));
        spins = hasOwnCore(environment) ? SPINS : 0;
        checksCollectives = environment.containsKey("JRUN_MPI_CHECK");
        matcher = new Matcher(registry, credit, manyThreads, survivesDeaths());
        longWaits = new LongWaits(matcher, manyThreads, survivesDeaths());
        poller = new Poller(lock);
        // jrun lets a job outlive a death only once it has been through the exchange of contacts.
        if (registry.size() > 1 || survivesDeaths()) {
            startConnector();
        }
    }

    /**
     * Whether the job has {@code --mpi-check}. Another job may not, so a communicator that spans jobs is not checked.
     */
    public boolean checksCollectives(Context context) {
        return checksCollectives
                && Arrays.stream(context.whole().members()).allMatch(process -> registry.rankOf(process) >= 0);
    }

    /** Whether the job has {@code --with-ft ulfm}. */
    public boolean survivesDeaths() {
        return environment.containsKey("JRUN_MPI_ULFM");
    }

    /** Lets the processes of other jobs reach this one. It must come before any of them learns this one's number. */
    public void openToOtherJobs() throws IOException {
        try (Change change = new Change()) {
            (connector != null ? connector : startConnector()).openToOtherJobs();
        }
    }

    public Operation send(Context context, int target, int tag, Region data, boolean synchronous) {
        if (target == Context.PROC_NULL) {
            return Operation.DONE;
        }
        enter();
        try {
            if (matcher.isTroubled() && isRevoked(context)) {
                return failed(matcher.revocationOf(context));
            }
            Peer peer = matcher.peer(context.members()[target]);
            if (peer.state() == Peer.State.UNUSED) {
                connect(peer);
            } else if (data.size() <= SendQueue.MAX_EAGER_BYTES && !peer.outbox.hasCreditFor(data.size())) {
                // A rank that only sends has not seen the credit that came back.
                drain();
            }
            return peer.send(context, target, tag, data, synchronous);
        } finally {
            leave();
        }
    }

    public Receive receive(Context context, int source, int tag, Region buffer) {
        return post(new Receive(matcher, Receive.Mode.RECEIVE, context, source, tag, buffer));
    }

    /** The same with no allocation, given an earlier receive that has succeeded and that its thread has done with. */
    public Receive receive(@Nullable Receive spare, Context context, int source, int tag, Region buffer) {
        if (spare == null || !spare.isDone() || spare.failure() != null || !spare.belongsTo(matcher)) {
            return receive(context, source, tag, buffer);
        }
        spare.reuse(Receive.Mode.RECEIVE, context, source, tag, buffer);
        return post(spare);
    }

    /** Receives and waits, with no allocation. The result holds only until this thread's next such call. */
    public Receive receiveNow(Context context, int source, int tag, Region buffer) {
        Receive spare = SPARE.get();
        Receive receive = receive(spare, context, source, tag, buffer);
        if (receive != spare) {
            SPARE.set(receive);
        }
        await(receive);
        if (receive.failure() == null) {
            receive.release();
        }
        return receive;
    }

    /** Waits for one of the operations or, unless {@code wait}, returns whether one is done. */
    public boolean awaitAny(List<Operation> operations, boolean wait) {
        if (wait) {
            await(new AnyOf(operations));
        }
        return wait || test(new AnyOf(operations));
    }

    /** Returns null if no message matches now. */
    public @Nullable Receive peek(Receive.Mode mode, Context context, int source, int tag) {
        Receive probe = probe(mode, context, source, tag);
        if (!test(probe)) {
            cancel(probe);
        }
        return probe.isCancelled() ? null : probe;
    }

    /** Takes an operation for which the application has a request, and that it may leave alone while it computes. */
    public Operation detach(Operation operation, Region data) {
        boolean needsHelp = operation instanceof Receive
                ? data.size() > SendQueue.MAX_EAGER_BYTES / 4
                : !operation.equals(Operation.DONE);
        if (needsHelp) {
            goOnInBackground();
        }
        return operation;
    }

    /** Receives a message of any length, which {@link Receive#data} then gives. */
    public Receive receiveWhole(Context context, int source, int tag) {
        return probe(Receive.Mode.WHOLE, context, source, tag);
    }

    public Receive probe(Receive.Mode mode, Context context, int source, int tag) {
        return post(new Receive(matcher, mode, context, source, tag, Region.EMPTY));
    }

    /** Receives the message that a finished probe of mode CLAIM has set aside; with no buffer, the whole of it. */
    public Receive receiveClaimed(Receive claim, @Nullable Region buffer) {
        Arrival arrival = claim.found;
        if (arrival == null) {
            return receive(claim.context, Context.PROC_NULL, Context.ANY_TAG, Region.EMPTY);
        }
        Receive receive = buffer == null
                ? new Receive(matcher, Receive.Mode.WHOLE, claim.context, claim.source, claim.tag, Region.EMPTY)
                : new Receive(matcher, Receive.Mode.RECEIVE, claim.context, claim.source, claim.tag, buffer);
        receive.onMatch(arrival.source(), arrival.tag(), arrival.size());
        try (Change change = new Change()) {
            arrival.peer().deliver(arrival, receive);
            arrival.peer().writeQueued();
            return receive;
        }
    }

    /** Says that no thread is about to wait for what has just been started, which is to go on nonetheless. */
    public void goOnInBackground() {
        try (Change change = new Change()) {
            if (progressThread == null) {
                progressThread = new ProgressThread(this);
                progressThread.start();
            }
            progressThread.setWanted(true);
        }
    }

    /** Fails every operation on the context from now on, here and at all of its other members. */
    public void revoke(Context context) {
        try (Change change = new Change()) {
            matcher.revoke(context.id());
            passOnRevocation(context.whole(), context.whole().size());
        }
        goOnInBackground();
    }

    public boolean isRevoked(Context context) {
        try (Change change = new Change()) {
            boolean revoked = matcher.revocationOf(context) != null;
            if (revoked) {
                // Whoever began it may have died before it had told everyone.
                passOnRevocation(context.whole(), 2);
            }
            return revoked;
        }
    }

    /** Returns those of the processes that are known to have died, or to be out of reach. */
    public int[] failedAmong(int[] processes) {
        Set<Integer> failed = registry.failed();
        try (Change change = new Change()) {
            return Arrays.stream(processes)
                    .filter(process -> failed.contains(process) || isLost(process))
                    .toArray();
        }
    }

    /** From now on, the failure of these does not fail the context's receives from any source. */
    public void acknowledge(Context context, int[] failed) {
        try (Change change = new Change()) {
            context.acknowledged = Arrays.stream(failed).boxed().collect(Collectors.toSet());
        }
    }

    /** Fails every wait from now on. */
    public void shutDown(String why) {
        try (Change change = new Change()) {
            fatalFailure = new Failure(Failure.Kind.OTHER, why);
        }
    }

    public void start(CompoundOperation task) {
        try (Change change = new Change()) {
            tasks.add(task);
            advanceTasks(false);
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
        enter();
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
    @SuppressWarnings("ReferenceEquality")
    public void await(Operation operation) {
        if (operation == Operation.DONE) {
            return;
        }
        enter();
        waiters++;
        long sinceNanos = 0;
        boolean hasIdled = false;
        try {
            while (!operation.isDone()) {
                if (!spin()) {
                    sinceNanos = hasIdled ? sinceNanos : System.nanoTime();
                    hasIdled = true;
                    awaitProgress(operation, sinceNanos);
                } else if (matcher.isTroubled()) {
                    failIfImpossible(operation, false);
                }
                poller.wakeUp();
            }
        } finally {
            if (hasIdled) {
                longWaits.onOver();
            }
            waiters--;
            calls++;
            lock.unlock();
        }
        operation.collect();
    }

    /** For a call of several steps: the operation's failure is thrown as a {@link FailedCall}. */
    public <O extends Operation> O finish(O operation) {
        await(operation);
        FailedCall.throwIf(operation.failure());
        return operation;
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
        release(finalized);
    }

    /** Drops every link as the death of the process would, for a rank that is only a thread. */
    public void kill() {
        release(new Failure(Failure.Kind.OTHER, "this rank has been ended"));
    }

    int calls() {
        return calls;
    }

    /** For the progress thread. It returns false if a thread of the application is doing the work. */
    boolean workWhileAway() {
        if (!lock.tryLock()) {
            return false;
        }
        try {
            int seen = calls;
            while (calls == seen && waiters == 0 && fatalFailure == null && !lock.hasQueuedThreads()) {
                if (!matcher.hasWork() && tasks.stream().noneMatch(task -> task.isService() && !task.isDone())) {
                    Objects.requireNonNull(progressThread).setWanted(false);
                    return true;
                }
                boolean moved = poller.poll();
                moved |= advanceTasks(true);
                // The services call in too.
                seen = calls;
                if (!moved) {
                    poller.sleep();
                }
            }
            return waiters == 0;
        } catch (InterruptedException e) {
            return true;
        } finally {
            lock.unlock();
        }
    }

    private Connector startConnector() throws IOException {
        connector = new Connector(registry, environment, credit, new Events());
        connector.start();
        return connector;
    }

    private void enter() {
        lock.lock();
        calls++;
    }

    /** A sleeping thread may have to act on what has changed. */
    private void leave() {
        poller.wakeUp();
        lock.unlock();
    }

    private static Operation failed(@Nullable Failure why) {
        Operation operation = new Operation() {
            @Override
            public String describe() {
                return "nothing";
            }
        };
        operation.abandon(Objects.requireNonNull(why));
        return operation;
    }

    private boolean isLost(int process) {
        Peer peer = matcher.find(process);
        return peer != null && peer.loss() != null;
    }

    /** Tells so many of the living members that follow this one, unless it has told some already. */
    private void passOnRevocation(Context whole, int count) {
        int left = whole.revocationPassedOn ? 0 : count;
        whole.revocationPassedOn = true;
        for (int distance = 1; distance < whole.size() && left > 0; distance++) {
            Peer peer = matcher.peer(whole.members()[(whole.rank() + distance) % whole.size()]);
            if (peer.state() == Peer.State.UNUSED) {
                connect(peer);
            }
            if (!peer.isGone()) {
                peer.outbox.signal(Frames.REVOKE, whole.id(), 0);
                peer.writeQueued();
                left--;
            }
        }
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

    private void release(Failure why) {
        if (connector != null) {
            connector.stop();
        }
        lock.lock();
        try {
            for (Peer peer : matcher.peers()) {
                poller.close(peer, null);
            }
            fatalFailure = why;
            if (progressThread != null) {
                progressThread.finish();
            }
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
        enter();
        try {
            Failure revocation = matcher.revocationOf(receive.context);
            if (revocation == null) {
                matcher.post(receive);
            } else {
                receive.abandon(revocation);
            }
            return receive;
        } finally {
            leave();
        }
    }

    private void connect(Peer peer) {
        if (peer.process == registry.self()) {
            install(peer, SharedLink.toSelf(), credit);
        } else if (fatalFailure != null) {
            poller.close(peer, fatalFailure);
        } else {
            peer.onConnecting();
            Objects.requireNonNull(connector).dial(peer.process);
        }
    }

    private void install(Peer peer, FrameLink link, int peerCredit) {
        peer.onLink(link, peerCredit);
        poller.add(peer, link);
        peer.writeQueued();
    }

    private boolean progress() {
        boolean moved = poller.poll();
        return tasks.isEmpty() ? moved : advanceTasks(false) || moved;
    }

    private boolean advanceTasks(boolean onlyServices) {
        boolean moved = false;
        int kept = 0;
        for (int i = 0; i < tasks.size(); i++) {
            CompoundOperation task = tasks.get(i);
            moved |= !task.isDone() && (!onlyServices || task.isService()) && task.advance();
            if (!task.isDone()) {
                tasks.set(kept++, task);
            }
        }
        while (tasks.size() > kept) {
            tasks.remove(tasks.size() - 1);
        }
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

    /** Yields for a while and then sleeps, until anything moves. That may be only a heartbeat, so the wait goes on. */
    private void awaitProgress(Operation operation, long sinceNanos) {
        long startNanos = System.nanoTime();

        boolean interrupted = false;
        boolean moved = false;
        while (!moved && !operation.isDone()) {
            long idleNanos = System.nanoTime() - startNanos;
            if (startNanos + idleNanos - sinceNanos >= LONG_WAIT_NANOS) {
                longWaits.onWaiting(
                        operation, tasks.stream().allMatch(task -> task.isService() || task.equals(operation)));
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

        if (interrupted) {
            Thread.currentThread().interrupt();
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
            enter();
        }

        @Override
        public void close() {
            leave();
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
        public void onNoLink(int process, @Nullable String trouble) {
            try (Change change = new Change()) {
                Peer peer = matcher.peer(process);
                FrameLink link = peer.link();
                if (link != null) {
                    // What has arrived still counts, and may end the link in good order.
                    poller.selectNow();
                    drain();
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
            shutDown("rank " + registry.rank() + " cannot go on: " + why);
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
