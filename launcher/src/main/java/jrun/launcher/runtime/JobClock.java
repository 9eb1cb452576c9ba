package jrun.launcher.runtime;

import java.time.Duration;
import java.util.Optional;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;

/** A job's {@code --timeout}, whose clock stands while the job waits for slots. */
final class JobClock {
    private final EventLoop loop;
    private final Runnable expired;
    private Optional<Duration> left;
    private Timer timer = Timer.NONE;
    private long sinceNs;
    private boolean running;

    JobClock(Optional<Duration> limit, EventLoop loop, Runnable expired) {
        this.left = limit;
        this.loop = loop;
        this.expired = expired;
    }

    void setRunning(boolean now) {
        if (now == running || left.isEmpty()) {
            return;
        }
        running = now;
        if (now) {
            sinceNs = loop.nanoTime();
            timer = loop.schedule(left.get(), expired);
        } else {
            timer.cancel();
            left = Optional.of(left.get().minusNanos(loop.nanoTime() - sinceNs));
        }
    }
}
