package mpi.internal.engine;

import java.util.concurrent.locks.LockSupport;

/**
 * Moves messages while the application computes. It runs only while something is under way that no thread waits for,
 * and steps in only once the application has been away for a millisecond, so it stays out of a busy rank's way.
 */
final class ProgressThread extends Thread {
    private static final long AWAY_NANOS = 1_000_000;

    /** While a thread of the application waits, that one does the work. */
    private static final long SUPERFLUOUS_NANOS = 10_000_000;

    private final ProgressLoop loop;

    /** Set and cleared under the engine's lock. */
    private volatile boolean wanted;

    private volatile boolean stopping;

    ProgressThread(ProgressLoop loop) {
        super("jrun-mpi-progress");
        this.loop = loop;
        setDaemon(true);
    }

    void setWanted(boolean now) {
        if (now != wanted) {
            wanted = now;
            LockSupport.unpark(this);
        }
    }

    void finish() {
        stopping = true;
        LockSupport.unpark(this);
    }

    @Override
    public void run() {
        try {
            work();
        } catch (RuntimeException | OutOfMemoryError e) {
            loop.shutDown("messages cannot be moved any more: " + e);
        }
    }

    private void work() {
        int seen = -1;
        boolean superfluous = false;
        while (!stopping) {
            // Only finish ends this thread, even if the application interrupts every thread that it finds.
            Thread.interrupted();
            if (wanted) {
                LockSupport.parkNanos(superfluous ? SUPERFLUOUS_NANOS : AWAY_NANOS);
                int calls = loop.calls();
                superfluous = calls == seen && !loop.workWhileAway();
                seen = calls;
            } else {
                LockSupport.park();
            }
        }
    }
}
