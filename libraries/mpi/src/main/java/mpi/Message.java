package mpi;

import java.nio.Buffer;
import mpi.internal.data.Region;
import mpi.internal.engine.Receive;
import org.jspecify.annotations.Nullable;

/** A message that a probe has set aside, so that no other thread can receive it first. */
public final class Message {
    private record Claim(Comm comm, Receive probe) {}

    private @Nullable Claim claim;

    /** Makes a null message, to probe with. */
    public Message() {}

    /** Returns whether this holds no message. */
    public boolean isNull() {
        return claim == null;
    }

    /** Returns whether this came from probing {@link MPI#PROC_NULL}. */
    public boolean isNoProc() {
        return claim != null && claim.probe().source() == MPI.PROC_NULL;
    }

    /** Waits for a matching message, and takes hold of it. */
    public Status mProbe(int source, int tag, Comm comm) throws MPIException {
        return hold(comm, comm.probeFor(Receive.Mode.CLAIM, source, tag));
    }

    /** Takes hold of a matching message if there is one, or else returns null. */
    public @Nullable Status imProbe(int source, int tag, Comm comm) throws MPIException {
        Receive probe = comm.peekFor(Receive.Mode.CLAIM, source, tag);
        return probe == null ? null : hold(comm, probe);
    }

    /** Receives the message, and makes this null. */
    public Status mRecv(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return receive(buf, count, type).waitStatus();
    }

    /** Starts to receive the message, and makes this null. */
    public Request imRecv(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return receive(buf, count, type);
    }

    /** Receives what {@link Comm#sendObject} has sent, and makes this null. */
    public <T> @Nullable T mRecvObject(Class<T> type) throws MPIException {
        Claim held = held();
        claim = null;
        return held.comm().objectIn(held.comm().await(held.comm().engine().receiveClaimed(held.probe(), null)), type);
    }

    private Status hold(Comm comm, Receive probe) {
        claim = new Claim(comm, probe);
        return new Status(probe, 0);
    }

    private Claim held() {
        if (claim == null) {
            throw MPI.error(MPI.ERR_REQUEST, "the Message is null: probe with it first");
        }
        return claim;
    }

    private Request receive(@Nullable Object buf, int count, Datatype type) {
        Claim held = held();
        Region buffer = held.comm().arguments.write(buf, count, type);
        claim = null;
        return new Request(held.comm(), held.comm().engine().receiveClaimed(held.probe(), buffer));
    }
}
