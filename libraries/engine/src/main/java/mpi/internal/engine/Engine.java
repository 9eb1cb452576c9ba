package mpi.internal.engine;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import mpi.internal.FailedCall;
import mpi.internal.Failure;
import mpi.internal.connect.PeerRegistry;
import mpi.internal.data.Region;
import mpi.internal.engine.ProgressLoop.Change;
import org.jspecify.annotations.Nullable;

/**
 * One rank's point-to-point messaging, for any thread. A {@link Matcher} pairs messages with receives, and
 * {@link PeerLinks} connects the peers. A {@link ProgressLoop} moves the frames, and its one lock guards all three.
 */
public final class Engine {
    private static final long MAX_UNRECEIVED_BYTES = 128 << 20;
    private static final long MIN_CREDIT = 128 << 10;
    private static final long MAX_CREDIT = 32 << 20;

    private static final ThreadLocal<@Nullable Receive> SPARE = new ThreadLocal<>();

    private final PeerRegistry registry;
    private final Matcher matcher;
    private final ProgressLoop loop;
    private final PeerLinks links;
    private final boolean checksCollectives;
    private final boolean survivesDeaths;

    /** Returns once every rank of the job has got this far. */
    public Engine(PeerRegistry registry, Map<String, String> environment, boolean manyThreads) throws IOException {
        this.registry = registry;
        long budget = Math.min(MAX_UNRECEIVED_BYTES, Runtime.getRuntime().maxMemory() / 4);
        int credit = (int) Math.max(MIN_CREDIT, Math.min(MAX_CREDIT, budget / registry.size()));
        checksCollectives = environment.containsKey("JRUN_MPI_CHECK");
        survivesDeaths = environment.containsKey("JRUN_MPI_ULFM");
        matcher = new Matcher(registry, credit, manyThreads, survivesDeaths);
        loop = new ProgressLoop(matcher, new LongWaits(matcher, manyThreads, survivesDeaths), environment);
        links = new PeerLinks(registry, environment, credit, matcher, loop);
        // jrun lets a job outlive a death only once it has been through the exchange of contacts.
        if (registry.size() > 1 || survivesDeaths) {
            links.startConnector();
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
        return survivesDeaths;
    }

    /** Lets the processes of other jobs reach this one. It must come before any of them learns this one's number. */
    public void openToOtherJobs() throws IOException {
        links.openToOtherJobs();
    }

    public Operation send(Context context, int target, int tag, Region data, boolean synchronous) {
        if (target == Context.PROC_NULL) {
            return Operation.DONE;
        }
        loop.enter();
        try {
            if (matcher.isTroubled() && isRevoked(context)) {
                return failed(matcher.revocationOf(context));
            }
            Peer peer = matcher.peer(context.members()[target]);
            if (peer.state() == Peer.State.UNUSED) {
                links.connect(peer);
            } else if (data.size() <= SendQueue.MAX_EAGER_BYTES && !peer.outbox.hasCreditFor(data.size())) {
                // A rank that only sends has not seen the credit that came back.
                loop.drain();
            }
            return peer.send(context, target, tag, data, synchronous);
        } finally {
            loop.leave();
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
        try (Change change = loop.change()) {
            arrival.peer().deliver(arrival, receive);
            arrival.peer().writeQueued();
            return receive;
        }
    }

    /** Says that no thread is about to wait for what has just been started, which is to go on nonetheless. */
    public void goOnInBackground() {
        loop.goOnInBackground();
    }

    /** Fails every operation on the context from now on, here and at all of its other members. */
    public void revoke(Context context) {
        try (Change change = loop.change()) {
            matcher.revoke(context.id());
            passOnRevocation(context.whole(), context.whole().size());
        }
        goOnInBackground();
    }

    public boolean isRevoked(Context context) {
        try (Change change = loop.change()) {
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
        try (Change change = loop.change()) {
            return Arrays.stream(processes)
                    .filter(process -> failed.contains(process) || isLost(process))
                    .toArray();
        }
    }

    /** From now on, the failure of these does not fail the context's receives from any source. */
    public void acknowledge(Context context, int[] failed) {
        try (Change change = loop.change()) {
            context.acknowledged = Arrays.stream(failed).boxed().collect(Collectors.toSet());
        }
    }

    /** Fails every wait from now on. */
    public void shutDown(String why) {
        loop.shutDown(why);
    }

    public void start(CompoundOperation task) {
        loop.start(task);
    }

    public void cancel(Operation operation) {
        try (Change change = loop.change()) {
            if (!operation.isDone()) {
                operation.cancel();
                loop.poller().poll();
            }
        }
    }

    /** Gives up an operation whose result no longer matters. */
    public void abandon(Operation operation, Failure why) {
        try (Change change = loop.change()) {
            if (!operation.isDone()) {
                operation.abandon(why);
            }
        }
    }

    /** Returns whether the operation is done, and does no work. */
    public boolean isDone(Operation operation) {
        return loop.isDone(operation);
    }

    /** Does what work there is, and returns whether the operation is done. */
    public boolean test(Operation operation) {
        return loop.test(operation);
    }

    /** Returns once the operation is done. An interrupt is kept for later, as a message cannot be half received. */
    public void await(Operation operation) {
        loop.await(operation);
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
        try (Change change = loop.change()) {
            matcher.abandonAll(finalized);
            links.sayGoodbye();
        }
        links.awaitClosed();
        // Only now, because a link may need healing to deliver its last frames.
        release(finalized);
    }

    /** Drops every link as the death of the process would, for a rank that is only a thread. */
    public void kill() {
        release(new Failure(Failure.Kind.OTHER, "this rank has been ended"));
    }

    private void release(Failure why) {
        links.stop();
        loop.stop(why);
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
                links.connect(peer);
            }
            if (!peer.isGone()) {
                peer.outbox.signal(Frames.REVOKE, whole.id(), 0);
                peer.writeQueued();
                left--;
            }
        }
    }

    private Receive post(Receive receive) {
        if (receive.source == Context.PROC_NULL) {
            receive.onMatch(Context.PROC_NULL, Context.ANY_TAG, 0);
            receive.complete();
            return receive;
        }
        loop.enter();
        try {
            Failure revocation = matcher.revocationOf(receive.context);
            if (revocation == null) {
                matcher.post(receive);
            } else {
                receive.abandon(revocation);
            }
            return receive;
        } finally {
            loop.leave();
        }
    }
}
