package jrun.api.wire;

import java.util.List;
import jrun.api.internal.MpiState;

/** What a rank tells its daemon. A rank leaves by closing its socket. Its own job is {@link Wire#OWN_JOB}. */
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
    record Send(int job, int target, byte[] packet) implements ToDaemon {}

    /** A request that has to do with names or other jobs. */
    sealed interface AboutOthers extends ToDaemon {}

    /**
     * Starts a job. Answered by {@link ToRank.Other}.
     *
     * @param port if it is not empty, the new ranks are to connect to it in their {@code MPI.Init}
     */
    record Spawn(int request, List<MpiState.Program> programs, String port) implements AboutOthers {}

    /** Connects to a running job or, with no id, asks for the parent. Answered by {@link ToRank.Other}, or nothing. */
    record Connect(int request, String id) implements AboutOthers {}

    /** From now on, neither job's failure ends the other. */
    record Disconnect(int request, int job) implements AboutOthers {}

    /** Asks for the id of the rank's own job, in UTF-8. */
    record OwnId(int request) implements AboutOthers {}

    /** Gives a name a value, until the rank leaves or, if it is for the job, until that ends. */
    record Publish(int request, String name, byte[] value, boolean forJob) implements AboutOthers {}

    /** Takes a name back. */
    record Unpublish(int request, String name) implements AboutOthers {}

    /** Asks for a name's value, and waits so many milliseconds for there to be one. */
    record Lookup(int request, int millis, String name) implements AboutOthers {}

    /** The rank has called {@code MPI.Init} or {@code MPI.Finalize}. The answer says that the daemon knows. */
    record Mpi(int request, boolean finalized) implements ToDaemon {}

    /** As {@link MpiState#reportWait}. It has no answer. */
    record Waiting(String what, int[] awaited, int[] traffic) implements ToDaemon {}

    /** Ends the job, this rank included. */
    record Abort(int status, String reason) implements ToDaemon {}
}
