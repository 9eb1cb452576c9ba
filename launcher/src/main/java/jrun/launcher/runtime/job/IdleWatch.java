package jrun.launcher.runtime.job;

import java.time.Duration;
import java.util.function.Consumer;
import jrun.launcher.console.JobTerminal;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;

/**
 * A job's {@code --idle-timeout}. It counts ticks and reads no clock, so that time for which the launcher was stopped
 * does not count, even if it had no warning.
 */
final class IdleWatch {
    private static final Duration LONGEST_TICK = Duration.ofSeconds(1);
    private static final Duration SHORTEST_TICK = Duration.ofMillis(1);
    private static final int FEWEST_TICKS = 10;

    /** For the loss of a daemon to be the cause, rather than its silence. */
    private static final Duration MARGIN = Duration.ofSeconds(5);

    private final Duration limit;
    private final Duration outage;
    private final Duration tick;
    private final StatusQuery statuses;
    private final EventLoop loop;
    private final JobTerminal terminal;
    private final Consumer<Cause.Idle> idle;
    private Duration quiet = Duration.ZERO;
    private Timer next = Timer.NONE;
    private boolean asking;
    private boolean outOfTouch;
    private boolean suspended;
    private boolean closed;

    /**
     * @param limit zero for none
     * @param outage the longest that a daemon may be out of touch and not be lost
     */
    IdleWatch(
            Duration limit,
            Duration outage,
            StatusQuery statuses,
            EventLoop loop,
            JobTerminal terminal,
            Consumer<Cause.Idle> idle) {
        this.limit = limit;
        this.outage = outage;
        this.tick = Duration.ofMillis(
                Math.max(SHORTEST_TICK.toMillis(), Math.min(LONGEST_TICK.toMillis(), limit.toMillis() / FEWEST_TICKS)));
        this.statuses = statuses;
        this.loop = loop;
        this.terminal = terminal;
        this.idle = idle;
    }

    void start() {
        if (!limit.isZero()) {
            next = loop.schedule(tick, this::onTick);
        }
    }

    /** A rank has printed, or the job's files and ranks are still on their way. */
    void onActivity() {
        quiet = Duration.ZERO;
        outOfTouch = false;
    }

    void setSuspended(boolean now) {
        suspended = now;
    }

    void close() {
        closed = true;
        next.cancel();
    }

    private void onTick() {
        start();
        if (terminal.isBacklogged()) {
            onActivity();
        } else if (!suspended) {
            quiet = quiet.plus(tick);
        }
        if (isDue() && !asking) {
            asking = true;
            statuses.take(false, this::onAnswers);
        }
    }

    /** The first tick may have come just after the last output. */
    private boolean isDue() {
        return !closed && !suspended && quiet.minus(tick).compareTo(limit) >= 0;
    }

    /** A daemon's answer comes after its earlier output, which an outage may have held up. */
    private void onAnswers(JobView view) {
        if (!isDue()) {
            asking = false;
        } else if (!view.silent().isEmpty()
                && quiet.compareTo(limit.plus(outage).plus(MARGIN)) < 0) {
            asking = false;
            outOfTouch = true;
        } else if (view.silent().isEmpty() && outOfTouch) {
            // The ranks may have been waiting for the network too.
            asking = false;
            onActivity();
        } else {
            statuses.take(true, this::onStacks);
        }
    }

    private void onStacks(JobView view) {
        asking = false;
        if (isDue()) {
            idle.accept(new Cause.Idle(limit, RankStates.withStacks(view)));
        }
    }
}
