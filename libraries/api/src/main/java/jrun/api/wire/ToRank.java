package jrun.api.wire;

import org.jspecify.annotations.Nullable;

/** What a daemon tells one of its ranks. */
@SuppressWarnings("ArrayRecordComponent") // Payloads are handed over, never shared or compared.
public sealed interface ToRank {
    /** The rank has joined. */
    record Welcome(int size, int localRank, int localSize) implements ToRank {}

    /** The rank may not join. */
    record Refused(String reason) implements ToRank {}

    /** A request's result. The release of a fence and a key that was never put have no value. */
    record Answer(int request, byte @Nullable [] value) implements ToRank {}

    /** A request that can never be answered, such as a fence that waits for a rank that has left. */
    record Failed(int request, String reason) implements ToRank {}

    /** Another rank's {@link ToDaemon.Send}, in order per source. */
    record Deliver(int job, int source, byte[] packet) implements ToRank {}

    /** These ranks have called {@code MPI.Finalize}. It comes before the notice that they have left. */
    record Finalized(int[] ranks) implements ToRank {}

    /** These ranks have left, and every packet of theirs has been delivered. */
    record Left(int job, int[] ranks) implements ToRank {}

    /** A request's result: another job, of whose departures and end the rank will hear. */
    record Other(int request, int job, int size, String id) implements ToRank {}

    /** These ranks of such a job have died, and this one is to go on. */
    record Died(int job, int[] ranks) implements ToRank {}

    /** Nothing is left of such a job. */
    record Ended(int job, int status) implements ToRank {}
}
