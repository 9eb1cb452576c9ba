package mpi.internal.window;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import mpi.internal.FailedCall;
import mpi.internal.Failure;
import mpi.internal.collective.Broadcast;
import mpi.internal.collective.Collectives;
import mpi.internal.collective.Immediate;
import mpi.internal.comm.Contexts;
import mpi.internal.data.Region;
import mpi.internal.engine.Context;
import mpi.internal.engine.Engine;
import mpi.internal.engine.Operation;
import mpi.internal.engine.Receive;
import org.jspecify.annotations.Nullable;

/**
 * One rank's side of a window: its epochs, and the accesses that it has under way. Any thread may call it, and none
 * holds its monitor while it waits. A call that fails throws a {@link FailedCall}.
 */
public final class Window {
    /** For one target. Past this, an access first waits for the earlier ones. */
    private static final int MAX_PENDING = 1024;

    private final Engine engine;
    private final Context context;
    private final Immediate collectives;
    private final WindowService service;
    private final Map<Integer, Target> targets = new HashMap<>();
    private Epoch epoch = Epoch.NONE;

    /** While this rank's memory is exposed by {@link #post}: the word from each origin that it is done. */
    private @Nullable List<Operation> exposure;

    /** Which targets this rank may access. */
    private enum Epoch {
        NONE,
        /** All. Another kind of epoch may follow instead, since a fence need not say that it is the last. */
        FENCE,
        /** Those named by {@link #start}. */
        GROUP,
        /** Those that it has locked. */
        LOCKS,
        /** All, each of which it locks when it first comes to it. */
        ALL_LOCKED
    }

    /** A rank that this one has to do with in the current epoch. */
    private static final class Target {
        /** Done once it may be accessed. */
        final Operation permit;

        final List<Operation> pending = new ArrayList<>();

        Target(Operation permit) {
            this.permit = permit;
        }
    }

    /** Collective. */
    public Window(Engine engine, Immediate parent, WindowMemory memory) {
        this.engine = engine;
        Context own = Contexts.duplicate(parent);
        own.rename("a window");
        collectives = new Immediate(engine, own);
        context = Contexts.duplicate(collectives);
        context.rename("a window");
        context.markServed(WindowService.MEANINGS);
        service = new WindowService(engine, context, memory);
        engine.start(service);
        engine.goOnInBackground();
    }

    public Context context() {
        return context;
    }

    /** Returns what is done once the data may be changed, and the result is there. */
    public Operation access(int rank, Access access, Region data, Region result) {
        if (rank == Context.PROC_NULL) {
            return Operation.DONE;
        }
        Target target = admit(rank);
        engine.finish(target.permit);
        if (pendingCount(target) >= MAX_PENDING) {
            awaitPending(target);
        }
        synchronized (this) {
            Operation last = engine.send(context, rank, WindowService.REQUEST, access.encode(), false);
            if (access.kind().sendsData()) {
                target.pending.add(last);
                last = engine.send(context, rank, WindowService.DATA, data, false);
            }
            if (access.kind().fetches()) {
                target.pending.add(last);
                last = engine.receive(context, rank, WindowService.FETCHED, result);
            }
            target.pending.add(last);
            return last;
        }
    }

    /** Collective: ends every rank's accesses and, if {@code goesOn}, allows more. */
    public void fence(boolean goesOn) {
        require("fence", Epoch.NONE, Epoch.FENCE);
        try {
            confirm(takeTargets(goesOn ? Epoch.FENCE : Epoch.NONE), Access.Kind.FLUSH);
        } finally {
            collectives.run(exchange -> {
                Collectives.other(exchange, "fence");
                Broadcast.barrier(exchange);
            });
        }
    }

    public synchronized void start(int[] ranks) {
        begin("start", Epoch.GROUP);
        for (int rank : ranks) {
            targets.put(rank, new Target(engine.receive(context, rank, WindowService.POSTED, Region.EMPTY)));
        }
    }

    public void complete() {
        require("complete", Epoch.GROUP);
        Map<Integer, Target> group = takeTargets(Epoch.NONE);
        try {
            confirm(group, Access.Kind.FLUSH);
        } finally {
            group.keySet()
                    .forEach(rank ->
                            engine.await(engine.send(context, rank, WindowService.COMPLETED, Region.EMPTY, false)));
        }
    }

    public synchronized void post(int[] ranks) {
        if (exposure != null) {
            throw Failure.Kind.EPOCH.because("post has been called already; waitFor must come first");
        }
        exposure = new ArrayList<>();
        for (int rank : ranks) {
            engine.send(context, rank, WindowService.POSTED, Region.EMPTY, false);
            exposure.add(engine.receive(context, rank, WindowService.COMPLETED, Region.EMPTY));
        }
    }

    /** Ends what {@link #post} began if all origins are done, and returns whether they are. */
    public boolean endExposure(boolean wait) {
        List<Operation> origins;
        synchronized (this) {
            if (exposure == null) {
                throw Failure.Kind.EPOCH.because("there has been no post to wait for");
            }
            origins = exposure;
        }
        if (!wait && !origins.stream().allMatch(engine::test)) {
            return false;
        }
        synchronized (this) {
            exposure = null;
        }
        origins.forEach(engine::finish);
        return true;
    }

    /** Returns once this rank holds the lock. */
    public void lock(int rank, boolean exclusive) {
        Target target;
        synchronized (this) {
            if (epoch != Epoch.LOCKS) {
                begin("lock", Epoch.LOCKS);
            } else if (targets.containsKey(rank)) {
                throw Failure.Kind.EPOCH.because("rank " + rank + " is locked already");
            }
            target = claim(rank, exclusive ? Access.Kind.LOCK_EXCLUSIVE : Access.Kind.LOCK_SHARED);
        }
        engine.finish(target.permit);
    }

    public void unlock(int rank) {
        Target target;
        synchronized (this) {
            target = epoch == Epoch.LOCKS ? targets.remove(rank) : null;
            if (target == null) {
                throw Failure.Kind.EPOCH.because("rank " + rank + " is not locked");
            }
            epoch = targets.isEmpty() ? Epoch.NONE : epoch;
        }
        confirm(Map.of(rank, target), Access.Kind.UNLOCK);
    }

    public void lockAll() {
        begin("lockAll", Epoch.ALL_LOCKED);
        // This rank may touch its own memory without another call.
        engine.finish(admit(context.rank()).permit);
    }

    public void unlockAll() {
        require("unlockAll", Epoch.ALL_LOCKED);
        confirm(takeTargets(Epoch.NONE), Access.Kind.UNLOCK);
    }

    /** Completes the accesses to one rank or to all: here alone, or at their targets too. */
    public void flush(OptionalInt rank, boolean atTarget) {
        Map<Integer, Target> chosen;
        synchronized (this) {
            require("flush", Epoch.LOCKS, Epoch.ALL_LOCKED);
            chosen = rank.isPresent() ? Map.of(rank.getAsInt(), admit(rank.getAsInt())) : Map.copyOf(targets);
        }
        if (atTarget) {
            confirm(chosen, Access.Kind.FLUSH);
        } else {
            chosen.values().forEach(this::awaitPending);
        }
    }

    /** Lets the service catch up, and this thread see what it has written. */
    public void sync() {
        engine.test(service);
    }

    /** Collective. */
    public void free() {
        require("free", Epoch.NONE, Epoch.FENCE);
        fence(false);
        engine.abandon(service, new Failure(Failure.Kind.OTHER, "the window has been freed"));
    }

    private synchronized void begin(String call, Epoch next) {
        require(call, Epoch.NONE, Epoch.FENCE);
        if (!targets.isEmpty()) {
            throw Failure.Kind.EPOCH.because(call + " must not come between an access and its fence");
        }
        epoch = next;
    }

    private synchronized void require(String call, Epoch... allowed) {
        if (!List.of(allowed).contains(epoch)) {
            throw Failure.Kind.EPOCH.because(call + " cannot be called "
                    + switch (epoch) {
                        case NONE, FENCE -> "outside the epoch that it belongs to";
                        case GROUP -> "between start and complete";
                        case LOCKS -> "between lock and unlock";
                        case ALL_LOCKED -> "between lockAll and unlockAll";
                    });
        }
    }

    private synchronized Target admit(int rank) {
        Target target = targets.get(rank);
        if (target != null) {
            return target;
        } else if (epoch == Epoch.ALL_LOCKED) {
            return claim(rank, Access.Kind.LOCK_SHARED);
        } else if (epoch != Epoch.FENCE) {
            throw Failure.Kind.EPOCH.because(
                    "the window of rank " + rank + " is not open to this rank; call fence, start or lock first");
        }
        return targets.computeIfAbsent(rank, first -> new Target(Operation.DONE));
    }

    private Target claim(int rank, Access.Kind lock) {
        engine.send(context, rank, WindowService.REQUEST, Access.of(lock).encode(), false);
        Target target = new Target(engine.receive(context, rank, WindowService.GRANTED, Region.EMPTY));
        targets.put(rank, target);
        return target;
    }

    private synchronized Map<Integer, Target> takeTargets(Epoch next) {
        Map<Integer, Target> taken = Map.copyOf(targets);
        targets.clear();
        epoch = next;
        return taken;
    }

    private synchronized int pendingCount(Target target) {
        return target.pending.size();
    }

    private void awaitPending(Target target) {
        List<Operation> pending;
        synchronized (this) {
            pending = List.copyOf(target.pending);
        }
        pending.forEach(engine::await);
        synchronized (this) {
            target.pending.removeAll(new HashSet<>(pending));
        }
        pending.forEach(operation -> FailedCall.throwIf(operation.failure()));
    }

    /** Returns once the targets have applied all that came before. */
    private void confirm(Map<Integer, Target> chosen, Access.Kind how) {
        Map<Integer, Receive> answers = new TreeMap<>();
        chosen.forEach((rank, target) -> {
            engine.finish(target.permit);
            // A get streams from the window itself, so it must be over before the lock is.
            awaitPending(target);
            synchronized (this) {
                engine.send(context, rank, WindowService.REQUEST, Access.of(how).encode(), false);
                answers.put(rank, engine.receiveWhole(context, rank, WindowService.FLUSHED));
            }
        });
        answers.values().forEach(engine::finish);
        answers.forEach((rank, answer) -> {
            if (answer.size() > 0) {
                throw Failure.Kind.RANGE.because(
                        "at rank " + rank + ", " + new String(answer.data().toBytes(), UTF_8));
            }
        });
    }
}
