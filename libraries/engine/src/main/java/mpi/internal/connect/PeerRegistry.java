package mpi.internal.connect;

import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import jrun.api.internal.MpiState;
import jrun.net.Secret;
import org.jspecify.annotations.Nullable;

/**
 * What message passing needs from the launcher. Any method may throw an unchecked exception that says why it failed.
 *
 * <p>A <em>process number</em> names a rank among all the jobs that can meet. Those of one job are consecutive.
 */
public interface PeerRegistry {
    /** The process number of this job's rank 0. */
    int first();

    int rank();

    int size();

    int localSize();

    String host();

    default int self() {
        return first() + rank();
    }

    /** Returns -1 for a process of another job. */
    default int rankOf(int process) {
        int rank = process - first();
        return rank >= 0 && rank < size() ? rank : -1;
    }

    /** Writes {@code rank 3}, or {@code rank 3 of another job}. */
    String nameOf(int process);

    /** Publishes this rank's contact, and waits until all ranks have. */
    void exchange(byte[] contact);

    /** Publishes the contact at which other jobs can reach this rank. */
    void offerToOtherJobs(byte[] contact);

    byte @Nullable [] contactOf(int process);

    /** What processes prove themselves to each other with. */
    Secret secret();

    boolean hasFinalized(int process);

    /** The processes that have ended without finalizing. */
    Set<Integer> failed();

    /** Connects this job to the jobs of these processes, so that they end together, and disconnects it from none. */
    void connectTo(int[] processes);

    /** Disconnects it from the jobs of these processes, except those that also have one of the kept. */
    void disconnectFrom(int[] processes, Set<Integer> kept);

    /**
     * Starts a job, whose ranks are to connect to the port in their Init.
     *
     * @return tells whether that job has ended
     */
    BooleanSupplier spawn(List<MpiState.Program> programs, String port);

    /** A name that is {@code lasting} outlives this rank, until its job ends. */
    void publish(String name, byte[] value, boolean lasting);

    /** Returns false if this job has not published it. */
    boolean unpublish(String name);

    byte @Nullable [] lookUp(String name);

    /** As {@link MpiState#reportWait}. */
    void reportWait(String what, int[] awaited, int[] traffic);

    /** Ends the job, and does not return. */
    void abort(int status, String reason);

    /** Says that this rank has finalized. */
    void close();
}
