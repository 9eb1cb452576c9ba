package jrun.testbed.soak;

import java.util.List;
import jrun.testbed.harness.Way;

/** What can happen to a job, and the exit statuses that are right if it ends the job. */
enum Fault {
    NONE(Effect.HEALED),
    LINKS_RESET(Effect.HEALED),
    OUTAGE(Effect.HEALED),
    /** It fails only a daemon that has yet to call back. */
    SSH_KILLED(Effect.HEALED, 125),
    RANK_KILLED(Effect.RETRIED, 137),
    DAEMON_KILLED(Effect.RETRIED, 125),
    DAEMON_FROZEN(Effect.RETRIED, 125),
    NODE_CUT_OFF(Effect.RETRIED, 125),
    INTERRUPTED(Effect.FINAL, 130),
    TERMINATED(Effect.FINAL, 143),
    HUNG_UP(Effect.FINAL, 129),
    TIME_LIMIT(Effect.FINAL, 124),
    LAUNCHER_KILLED(Effect.FINAL, 137),
    SRUN_KILLED(Effect.FINAL, 125),
    /** Slurm signals daemons and ranks alike, so either may be the first to go. */
    CANCELLED(Effect.FINAL, 125, 137, 143);

    /** What it does to a job whose ranks are running. */
    enum Effect {
        HEALED,
        /** It ends the job, unless that has {@code --max-restarts}. */
        RETRIED,
        FINAL
    }

    final Effect effect;
    private final List<Integer> statuses;

    Fault(Effect effect, Integer... statuses) {
        this.effect = effect;
        this.statuses = List.of(statuses);
    }

    /** A job that comes to a pool after it has lost a host is refused for too few slots. */
    boolean explains(int status, boolean pooled) {
        return statuses.contains(status) || (pooled && status == 2 && statuses.contains(125));
    }

    boolean losesAHost() {
        return this == DAEMON_KILLED || this == DAEMON_FROZEN || this == NODE_CUT_OFF;
    }

    boolean canStrike(Way way, boolean pooled) {
        return switch (this) {
            case LINKS_RESET, OUTAGE, DAEMON_KILLED, DAEMON_FROZEN, NODE_CUT_OFF -> way != Way.ONE_HOST;
            case SSH_KILLED -> way == Way.SSH || way == Way.DEEP_TREE;
            case SRUN_KILLED, CANCELLED -> way == Way.SLURM;
            // A pool leaves INT to its command, which gets it from the terminal.
            case INTERRUPTED -> !pooled;
            default -> true;
        };
    }

    /** Whether it can be aimed at a job that is already ending, healing or restarting. */
    boolean canFollowAnother() {
        return switch (this) {
            case LINKS_RESET, SSH_KILLED, SRUN_KILLED, DAEMON_KILLED, INTERRUPTED, LAUNCHER_KILLED -> true;
            default -> false;
        };
    }
}
