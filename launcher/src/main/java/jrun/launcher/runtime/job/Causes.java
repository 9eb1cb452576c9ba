package jrun.launcher.runtime.job;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import jrun.launcher.console.JobTerminal;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;

/** What has gone wrong with one job, in order, and how much of it the user has heard. */
final class Causes {
    /** Time for a failed rank's last output to come first, and for its like to be folded with it. */
    private static final Duration TELL_AFTER = Duration.ofSeconds(1);

    private final EventLoop loop;
    private final JobTerminal terminal;
    private final List<Cause> causes = new ArrayList<>();
    private Timer telling = Timer.NONE;
    private int told;

    Causes(EventLoop loop, JobTerminal terminal) {
        this.loop = loop;
        this.terminal = terminal;
    }

    List<Cause> all() {
        return List.copyOf(causes);
    }

    void add(Cause cause) {
        causes.add(cause);
    }

    /** A job that keeps going may do so for hours, so its failures cannot wait for the exit report. */
    void addAndTellSoon(Cause cause) {
        if (told == causes.size()) {
            telling = loop.schedule(TELL_AFTER, this::tell);
        }
        causes.add(cause);
    }

    /** The job is ending, and what has not been told yet will be with the rest. */
    void leaveToExitReport() {
        telling.cancel();
    }

    /** Whether it would be the first cause, or is the first again from somewhere else. */
    boolean isFirstOrItsEcho(Cause cause) {
        if (causes.isEmpty()) {
            return true;
        } else if (causes.get(0) instanceof Cause.Problem first && cause instanceof Cause.Problem next) {
            return first.text().equals(next.text());
        } else if (causes.get(0) instanceof Cause.RankFailed first && cause instanceof Cause.RankFailed next) {
            return !first.exit().detail().isEmpty()
                    && first.exit().detail().equals(next.exit().detail());
        }
        return false;
    }

    private void tell() {
        CauseText.of(causes.subList(told, causes.size())).forEach(terminal::say);
        for (; told < causes.size(); told++) {
            causes.set(told, new Cause.Told(causes.get(told)));
        }
    }
}
