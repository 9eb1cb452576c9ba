package jrun.api.internal;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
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

    /** Starts a job whose ranks are to connect to the port in their {@code MPI.Init}. */
    Watch spawn(List<Program> programs, String port);

    /** Hears of the job with this id from now on. One that has ended already has no rank left. */
    Watch watch(String id);

    /** Publishes a name that lasts until this rank's job ends. */
    void publishForJob(String name, byte[] value);

    /**
     * Says what this rank has waited for, for a second or more. It does not wait itself.
     *
     * @param what the end of a sentence for the user, or empty when the wait is over
     * @param awaited the ranks of which one must make an MPI call to end the wait; none if that is not sure
     * @param traffic for each rank that it has a link to: that rank, the frames sent, and the frames received
     */
    void reportWait(String what, int[] awaited, int[] traffic);

    /** One program of a spawn, with MPI's info keys. */
    record Program(int ranks, List<String> command, Map<String, String> info) {}

    /** Another job. */
    interface Watch {
        /** Whether the rank has left in good order. */
        boolean hasLeft(int rank);

        /** The ranks whose death this job is to outlive, in a set that is the caller's. */
        BitSet failedRanks();

        boolean hasEnded();

        /** Whether the failure of either job is to end the other. */
        void setConnected(boolean connected);
    }
}
