package jrun.api.internal;

import java.util.BitSet;
import java.util.Objects;
import java.util.function.Function;
import jrun.api.Job;
import org.jspecify.annotations.Nullable;

/**
 * Where a job's ranks stand between {@code MPI.Init} and {@code MPI.Finalize}. News of the other ranks takes a moment
 * to arrive, and asking for it throws {@link jrun.api.JobException} once the daemon is lost.
 */
public interface MpiStanding {
    static MpiStanding of(Job job) {
        return Objects.requireNonNull(Access.opener).apply(job);
    }

    /** From now until {@link #announceFinalize}, an exit of this rank is a failure, whatever its status. */
    void announceInit();

    void announceFinalize();

    boolean hasFinalized(int rank);

    /** The ranks that have left the job without finalizing, in a set that is the caller's. */
    BitSet deserters();

    /** The way into a {@link Job} that needs no public method there. */
    final class Access {
        private static volatile @Nullable Function<Job, MpiStanding> opener;

        private Access() {}

        /** {@link Job} calls this before there is any instance of it. */
        public static void grant(Function<Job, MpiStanding> granted) {
            opener = granted;
        }
    }
}
