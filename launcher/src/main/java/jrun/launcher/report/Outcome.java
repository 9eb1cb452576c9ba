package jrun.launcher.report;

import java.util.ArrayList;
import java.util.List;
import jrun.launcher.cli.Options;
import jrun.launcher.runtime.job.Cause;
import jrun.os.ExitStatus;
import jrun.protocol.RankExit;

/**
 * How a run ended, ready to be shown.
 *
 * @param cause one word for scripts; see {@link #kindOf}
 */
public record Outcome(int status, String cause, List<String> messages) {
    public static final Outcome SUCCESS = new Outcome(ExitStatus.SUCCESS, "none", List.of());

    public boolean isSuccess() {
        return cause.equals(SUCCESS.cause);
    }

    /** If jrun refused the job only when it came to start it, its defaults may be why. */
    public Outcome withDefaultsNamed(Cause first, Options options) {
        boolean refusal = first instanceof Cause.Problem
                || (first instanceof Cause.RankFailed failed
                        && failed.exit().manner() == RankExit.Manner.COULD_NOT_START);
        if (!refusal || status != ExitStatus.BAD_INPUT || messages.isEmpty()) {
            return this;
        }
        List<String> explained = new ArrayList<>(messages);
        explained.set(0, options.withDefaultsNamed(messages.get(0)));
        return new Outcome(status, cause, explained);
    }

    static String kindOf(Cause cause) {
        if (cause instanceof Cause.Told told) {
            return kindOf(told.cause());
        } else if (cause instanceof Cause.InFamily member) {
            return kindOf(member.causes().get(0));
        } else if (cause instanceof Cause.RankFailed || cause instanceof Cause.CommandFailed) {
            return "rank_failed";
        } else if (cause instanceof Cause.Aborted) {
            return "aborted";
        } else if (cause instanceof Cause.StartFailed) {
            return "start_failed";
        } else if (cause instanceof Cause.DaemonLost) {
            return "daemon_lost";
        } else if (cause instanceof Cause.Interrupted) {
            return "interrupted";
        } else if (cause instanceof Cause.Idle) {
            return "idle";
        }
        return cause instanceof Cause.TimeLimit ? "time_limit" : "error";
    }
}
