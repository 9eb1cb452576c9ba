package jrun.launcher;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import jrun.launcher.cli.Awaited;
import jrun.launcher.cli.Command;
import jrun.launcher.cli.Invocation;
import jrun.launcher.cli.Settings;
import jrun.launcher.runtime.job.Cause;
import jrun.launcher.runtime.job.CauseText;
import jrun.os.Threads;
import org.jspecify.annotations.Nullable;

/**
 * Planning reads the user's files before there is an event loop, and any of them may be a FIFO or on a mount that
 * hangs. This says so, and holds it to the time limit. Signals need no help, since the JVM's own handlers are still in
 * place.
 */
final class PlanningWatch {
    private static final Duration TICK = Duration.ofSeconds(1);
    private static final Duration QUIET_WAIT = Duration.ofSeconds(3);

    private final Thread planner = Thread.currentThread();
    private final Thread watcher = Threads.create("planning", this::watch);
    private final Invocation invocation;
    private volatile @Nullable Settings settings;

    PlanningWatch(Invocation invocation) {
        this.invocation = invocation;
    }

    void start() {
        watcher.start();
    }

    /** The files of settings have been read, and may have had a limit. */
    void onRead(Settings read) {
        settings = read;
    }

    void stop() {
        watcher.interrupt();
    }

    private void watch() {
        try {
            for (Duration waited = TICK; ; waited = waited.plus(TICK)) {
                Thread.sleep(TICK.toMillis());
                Settings read = settings;
                Optional<Duration> limit = read == null ? Command.timeLimit(invocation) : read.timeout();
                if (limit.isPresent() && waited.compareTo(limit.get()) > 0) {
                    Cause cause = new Cause.TimeLimit(limit.get(), " while waiting for " + Awaited.by(planner));
                    Main.exit(cause.status(), CauseText.of(List.of(cause)).get(0));
                } else if (waited.equals(QUIET_WAIT)) {
                    Main.say("waiting " + waited.toSeconds() + "s for " + Awaited.by(planner));
                }
            }
        } catch (InterruptedException planned) {
            // The event loop keeps the time from here.
        }
    }
}
