package jrun.launcher.report;

import java.util.List;
import jrun.daemon.ExitStatus;
import jrun.launcher.job.Cause;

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

    static String kindOf(Cause cause) {
        if (cause instanceof Cause.Told told) {
            return kindOf(told.cause());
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
        }
        return cause instanceof Cause.TimeLimit ? "time_limit" : "error";
    }
}
