package mpi;

import mpi.internal.engine.Operation;
import mpi.internal.engine.Receive;

/** What a receive or a probe found. */
public class Status {
    /** The sender's rank. */
    public int source = MPI.ANY_SOURCE;

    /** The message's tag. */
    public int tag = MPI.ANY_TAG;

    /** The request's place in the array that was waited on. */
    public int index;

    /** How many items were received. */
    public int count;

    /** How many elements were received. */
    public int numEls;

    /** The length of the message. */
    public int countInBytes;

    private long bytes;
    private long objects;
    private boolean cancelled;

    /** Makes an empty status. */
    public Status() {}

    /** Describes an operation that is done. */
    Status(Operation operation) {
        cancelled = operation.isCancelled();
        if (operation instanceof Receive receive && !cancelled) {
            source = MPI.outward(receive.source());
            tag = receive.tag() < 0 ? MPI.ANY_TAG : receive.tag();
            bytes = receive.size();
            countInBytes = (int) Math.min(Integer.MAX_VALUE, bytes);
            objects = receive.data().size() < Long.BYTES
                    ? 0
                    : receive.data().slice(0, Long.BYTES).toLongs()[0];
        }
    }

    /** Returns the number of items in the message, or {@link MPI#UNDEFINED} if that is not whole. */
    public int Get_count(Datatype type) throws MPIException {
        int size = type.Size();
        return size == 0 ? 0 : Get_elements(type) % size == 0 ? Get_elements(type) / size : MPI.UNDEFINED;
    }

    /** Returns the number of elements in the message. */
    public int Get_elements(Datatype type) throws MPIException {
        return (int) (type.holdsObjects() ? objects : bytes / type.unit());
    }

    /** Returns whether {@link Request#Cancel} came in time. */
    public boolean Test_cancelled() throws MPIException {
        return cancelled;
    }

    /** Does nothing. */
    public void free() {}

    final Status counting(Datatype type) {
        count = Get_count(type);
        numEls = Get_elements(type);
        return this;
    }
}
