package jrun.api.wire;

/** What a rank tells its daemon. A rank leaves by closing its socket. */
@SuppressWarnings("ArrayRecordComponent") // Payloads are handed over, never shared or compared.
public sealed interface ToDaemon {
    /** The first message, answered by {@link ToRank.Welcome} or {@link ToRank.Refused}. */
    record Join(int version, int rank) implements ToDaemon {}

    /** Stores a value. It has no answer: the daemon fails a job whose values pass their limit in all. */
    record Put(String key, byte[] value) implements ToDaemon {}

    /** Answered once every rank has entered. A rank is in one fence at a time. */
    record Fence(int request) implements ToDaemon {}

    /** Asks for a value that a rank has put. */
    record Get(int request, int rank, String key) implements ToDaemon {}

    /** Asks for the name of a rank's host, in UTF-8. */
    record HostOf(int request, int rank) implements ToDaemon {}

    /** A packet for another rank, which the daemons relay without looking inside. */
    record Send(int target, byte[] packet) implements ToDaemon {}

    /** The rank has called {@code MPI.Init} or {@code MPI.Finalize}. The answer says that the daemon knows. */
    record Mpi(int request, boolean finalized) implements ToDaemon {}

    /** Ends the job, this rank included. */
    record Abort(int status, String reason) implements ToDaemon {}
}
