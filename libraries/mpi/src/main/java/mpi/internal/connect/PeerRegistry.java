package mpi.internal.connect;

import java.util.BitSet;
import jrun.net.Secret;
import org.jspecify.annotations.Nullable;

/**
 * What message passing needs from the launcher. Any method may throw an unchecked exception that says why it failed.
 */
public interface PeerRegistry {
    int rank();

    int size();

    int localSize();

    String host();

    /** Publishes this rank's contact, and waits until all ranks have. */
    void exchange(byte[] contact);

    byte @Nullable [] contactOf(int rank);

    /** What the job's ranks prove themselves to each other with. */
    Secret secret();

    boolean hasFinalized(int rank);

    /** The ranks that have ended without finalizing, in a set that is the caller's. */
    BitSet failedRanks();

    /** Ends the job, and does not return. */
    void abort(int status, String reason);

    /** Says that this rank has finalized. */
    void close();
}
