package mpi.internal.engine;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import mpi.internal.Failure;
import org.jspecify.annotations.Nullable;

/**
 * Decides which thread moves a rank's messages, and how it waits. One lock guards the whole engine, and whichever
 * thread waits does the work for all. While none does, a {@link ProgressThread} carries on what was left under way, and
 * otherwise the connector's thread keeps the links moving, slowly.
 */
@SuppressWarnings("ThreadPriorityCheck") // Yielding is for speed alone.
final class ProgressLoop {
    /** How many turns a call that does not wait gives the links, at most. */
    private static final int MAX_TURNS = 256;

    /** A few microseconds. Any longer is lost in full whenever the scheduler has put two ranks on one core. */
    private static final int SPINS = 128;

    private static final long YIELD_NANOS = 1_000_000;
    private static final long FAILURE_CHECK_NANOS = 50_000_000;
    private static final long LONG_WAIT_NANOS = 1_000_000_000;

    /** Fair, so that a thread that polls cannot starve the others. */
    private final ReentrantLock lock = new ReentrantLock(true);

    private final Matcher matcher;
    private final LongWaits longWaits;
    private final int spins;
    private final Poller poller;
    private final List<CompoundOperation> tasks = new ArrayList<>();
    private @Nullable ProgressThread progressThread;

    /** Rises with each call of the application's. The progress thread reads it without the lock, as a hint. */
    private int calls;

    private int waiters;
    private @Nullable Failure fatalFailure;

    ProgressLoop(Matcher matcher, LongWaits longWaits, Map<String, String> environment) throws IOException {
        this.matcher = matcher;
        this.longWaits = longWaits;
        this.spins = hasOwnCore(environment) ? SPINS : 0;
        this.poller = new Poller(lock);
    }

    Poller poller() {
        return poller;
    }

    /** Holds the lock until it is closed. */
    Change change() {
        return new Change();
    }

    /** With {@link #leave}, the same as a {@link #change} with no allocation. */
    void enter() {
        lock.lock();
        calls++;
    }

    /** A sleeping thread may have to act on what has changed. */
    void leave() {
        poller.wakeUp();
        lock.unlock();
    }

    /** Why nothing can be awaited any more, or null. It needs the lock. */
    @Nullable
    Failure fatalFailure() {
        return fatalFailure;
    }

    void shutDown(String why) {
        try (Change change = new Change()) {
            fatalFailure = new Failure(Failure.Kind.OTHER, why);
        }
    }

    void start(CompoundOperation task) {
        try (Change change = new Change()) {
            tasks.add(task);
            advanceTasks(false);
        }
    }

    boolean isDone(Operation operation) {
        lock.lock();
        try {
            return operation.isDone();
        } finally {
            lock.unlock();
        }
    }

    boolean test(Operation operation) {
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

    @SuppressWarnings("ReferenceEquality")
    void await(Operation operation) {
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

    void goOnInBackground() {
        try (Change change = new Change()) {
            if (progressThread == null) {
                progressThread = new ProgressThread(this);
                progressThread.start();
            }
            progressThread.setWanted(true);
        }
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

    /** For the connector's thread, which does not wait for the lock. */
    void onTick() {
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

    /** Moves frames only: a task may call a user's function, which belongs on a thread that waits for it. */
    void drain() {
        int turns = 0;
        while (turns++ < MAX_TURNS && poller.poll()) {
            poller.wakeUp();
        }
    }

    /** Ends the progress thread and the poller for good, and drops whatever links are left. */
    void stop(Failure why) {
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

    private static boolean hasOwnCore(Map<String, String> environment) {
        return switch (environment.getOrDefault("OMPI_MCA_mpi_yield_when_idle", "")) {
            case "1", "true" -> false;
            case "0", "false" -> true;
            default -> !environment.containsKey("JRUN_OVERSUBSCRIBED");
        };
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
    final class Change implements AutoCloseable {
        private Change() {
            enter();
        }

        @Override
        public void close() {
            leave();
        }
    }
}
