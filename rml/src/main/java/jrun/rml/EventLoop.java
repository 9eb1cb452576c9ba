package jrun.rml;

import java.time.Duration;
import java.util.concurrent.Executor;

/**
 * The one thread that owns a process's protocol state, and its clock. Any thread may {@link #execute}; everything
 * else belongs to the loop's own thread.
 */
public interface EventLoop extends Executor {
    Timer schedule(Duration delay, Runnable task);

    /** Monotonic. Time that the whole process spent suspended does not count. */
    long nanoTime();

    /** A task that has yet to run. */
    interface Timer {
        /** Stands for a timer that is not set. */
        Timer NONE = () -> {};

        void cancel();
    }
}
