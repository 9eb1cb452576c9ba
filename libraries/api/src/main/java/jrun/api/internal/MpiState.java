package jrun.api.internal;

import java.util.BitSet;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The state of a job's ranks between {@code MPI.Init} and {@code MPI.Finalize}. The state of the other ranks takes a
 * moment to arrive, and asking for it throws {@code JobException} once the daemon is lost.
 */
public interface MpiState {
    /** {@code Job.join} sets it, so that package {@code mpi} needs no public method there. */
    AtomicReference<@Nullable MpiState> OF_THIS_PROCESS = new AtomicReference<>();

    /** Reports Init or Finalize. Between the two, an exit of this rank is a failure, whatever its status. */
    void announce(boolean hasFinalized);

    boolean hasFinalized(int rank);

    /** The ranks that have left the job without finalizing, in a set that is the caller's. */
    BitSet failedRanks();
}
