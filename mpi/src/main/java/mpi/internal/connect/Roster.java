package mpi.internal.connect;

import org.jspecify.annotations.Nullable;

/**
 * What message passing needs from the launcher. Any method may throw an unchecked exception that says why it failed.
 */
public interface Roster {
    int rank();

    int size();

    int localSize();

    String host();

    /** Publishes this rank's card, and waits until all ranks have. */
    void exchange(byte[] card);

    byte @Nullable [] cardOf(int rank);

    boolean hasLeft(int rank);

    /** Ends the job, and does not return. */
    void abort(int status, String reason);

    void close();
}
