package jrun.launcher.runtime.job;

import java.time.Duration;
import java.util.List;
import jrun.launcher.cli.UsageException;
import jrun.launcher.cluster.DaemonStatus;
import jrun.os.ExitStatus;
import jrun.os.Signal;
import jrun.protocol.RankExit;

/** Why a run did not simply succeed. The first cause gives the exit status. */
public sealed interface Cause {
    default int status() {
        return ExitStatus.JRUN_FAILED;
    }

    static Problem of(UsageException refusal) {
        return new Problem(refusal.status(), "", String.valueOf(refusal.getMessage()));
    }

    /** The launcher cannot go on. */
    static Problem failure(String text) {
        return new Problem(ExitStatus.JRUN_FAILED, "", text);
    }

    record RankFailed(RankExit exit, String host) implements Cause {
        @Override
        public int status() {
            return exit.status();
        }
    }

    record Aborted(int rank, String host, int code, String reason) implements Cause {
        /** Only a byte of it survives, and that must not turn a failure into a success. */
        @Override
        public int status() {
            return code != 0 && (code & 0xFF) == 0 ? 1 : code & 0xFF;
        }
    }

    /** One of jrun's own, on {@code host} or, if that is empty, in the launcher. */
    record Problem(int status, String host, String text) implements Cause {}

    /** A command that speaks for itself has ended with this status. */
    record CommandFailed(int status) implements Cause {}

    /** Never the first: what came before happened after Slurm had sent TERM to the ranks. */
    record AfterSlurmsTerm() implements Cause {
        @Override
        public int status() {
            return ExitStatus.of(Signal.TERM);
        }
    }

    /** What went wrong in one job of a family that has several, where the user's own job is 1. */
    record InFamily(int job, List<Cause> causes) implements Cause {
        @Override
        public int status() {
            return causes.get(0).status();
        }
    }

    /** The job was ended for another's failure. There is no text if the user hears of that from the other job. */
    record WithAnother(int status, String text) implements Cause {}

    /** A cause of which the user has heard already. */
    record Told(Cause cause) implements Cause {
        @Override
        public int status() {
            return cause.status();
        }
    }

    record StartFailed(List<DaemonStatus> daemons) implements Cause {}

    /** The reason is empty if its ssh or srun just ended. */
    record DaemonLost(DaemonStatus daemon, String reason, List<Integer> ranks) implements Cause {}

    /** The situation is what the job was doing, as the end of a sentence, and may be empty. */
    record Interrupted(Signal signal, String situation) implements Cause {
        @Override
        public int status() {
            return ExitStatus.of(signal);
        }
    }

    /** No rank has printed anything for so long. */
    record Idle(Duration limit, String situation) implements Cause {
        @Override
        public int status() {
            return ExitStatus.TIME_LIMIT;
        }
    }

    record TimeLimit(Duration limit, String situation) implements Cause {
        @Override
        public int status() {
            return ExitStatus.TIME_LIMIT;
        }
    }
}
