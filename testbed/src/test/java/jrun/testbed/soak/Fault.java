package jrun.testbed.soak;

import java.util.List;
import jrun.testbed.harness.Way;

/** What can happen to a job, and the exit statuses that are right for it. */
enum Fault {
    NONE(0),
    RANK_KILLED(137),
    INTERRUPTED(130),
    TERMINATED(143),
    HUNG_UP(129),
    TIME_LIMIT(124),
    LAUNCHER_KILLED(137),
    DAEMON_KILLED(125),
    DAEMON_FROZEN(125),
    /** The ssh or srun that started a daemon. */
    STARTER_KILLED(125),
    NODE_CUT_OFF(125),
    /** Slurm signals daemons and ranks alike, so either may be the first to go. */
    CANCELLED(125, 137, 143);

    private final List<Integer> statuses;

    Fault(Integer... statuses) {
        this.statuses = List.of(statuses);
    }

    /** A job that comes to a pool after it has lost a host is refused for too few slots. */
    boolean explains(int status, boolean pooled) {
        return statuses.contains(status) || (pooled && status == 2 && statuses.contains(125));
    }

    boolean canStrike(Way way, boolean pooled) {
        return switch (this) {
            case DAEMON_KILLED, DAEMON_FROZEN, STARTER_KILLED, NODE_CUT_OFF -> way != Way.ONE_HOST;
            case CANCELLED -> way == Way.SLURM;
            // A pool leaves INT to its command, which gets it from the terminal.
            case INTERRUPTED -> !pooled;
            default -> true;
        };
    }

    /** Whether it can be aimed at a job that is already ending. */
    boolean canFollowAnother() {
        return this == INTERRUPTED || this == LAUNCHER_KILLED || this == DAEMON_KILLED || this == STARTER_KILLED;
    }
}
