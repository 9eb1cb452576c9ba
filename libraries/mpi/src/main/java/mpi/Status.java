package mpi;

import mpi.internal.engine.Operation;
import mpi.internal.engine.Receive;
import org.jspecify.annotations.Nullable;

/** What a receive or a probe found, or how another request ended. */
public final class Status {
    private final int source;
    private final int tag;
    private final int index;
    private long bytes;
    private boolean cancelled;

    /** Describes an operation that is done. */
    Status(Operation operation, int index) {
        this.index = index;
        cancelled = operation.isCancelled();
        if (operation instanceof Receive receive && !cancelled) {
            source = receive.source();
            tag = receive.tag();
            bytes = receive.size();
        } else {
            source = MPI.ANY_SOURCE;
            tag = MPI.ANY_TAG;
            bytes = operation instanceof FileAccess access ? access.bytes() : 0;
        }
    }

    /** Returns the earlier status if that says the same, so that a loop of receives allocates nothing. */
    static Status of(Receive receive, @Nullable Status earlier) {
        boolean same = earlier != null
                && earlier.source == receive.source()
                && earlier.tag == receive.tag()
                && earlier.bytes == receive.size()
                && !earlier.cancelled;
        return earlier != null && same ? earlier : new Status(receive, 0);
    }

    /** Returns the sender's rank. */
    public int getSource() {
        return source;
    }

    /** Returns the message's tag. */
    public int getTag() {
        return tag;
    }

    /** Returns {@link MPI#SUCCESS}, since a failure goes to the error handler instead. */
    public int getError() {
        return MPI.SUCCESS;
    }

    /** Returns the request's place in the array that was waited on, or {@link MPI#UNDEFINED} if none was active. */
    public int getIndex() {
        return index;
    }

    /** Returns the number of items in the message, or {@link MPI#UNDEFINED} if that is not whole. */
    public int getCount(Datatype datatype) throws MPIException {
        long size = Datatype.layoutOf(datatype).size();
        return size == 0 ? 0 : narrow(bytes % size == 0 ? bytes / size : -1);
    }

    /** Returns the number of primitives in the message, which may end within an item. */
    public int getElements(Datatype datatype) throws MPIException {
        return narrow(getElementsX(datatype).getCount());
    }

    /** Like {@link #getElements}, for any size. */
    public Count getElementsX(Datatype datatype) throws MPIException {
        long elements = Datatype.layoutOf(datatype).elementsIn(bytes);
        return new Count(elements < 0 ? MPI.UNDEFINED : elements);
    }

    /** Sets what {@link #getElements} returns. */
    public void setElements(Datatype datatype, int count) throws MPIException {
        setElementsX(datatype, new Count(count));
    }

    /** Sets what {@link #getElementsX} returns. */
    public void setElementsX(Datatype datatype, Count count) throws MPIException {
        if (count.getCount() < 0) {
            throw MPI.error(MPI.ERR_COUNT, "a count must be 0 or more, not " + count.getCount());
        }
        bytes = Datatype.layoutOf(datatype).bytesOf(count.getCount());
    }

    /** Returns whether {@link Request#cancel} came in time. */
    public boolean isCancelled() throws MPIException {
        return cancelled;
    }

    /** Sets what {@link #isCancelled} returns. */
    public void setCancelled(boolean flag) throws MPIException {
        cancelled = flag;
    }

    private static int narrow(long count) {
        return count < 0 || count > Integer.MAX_VALUE ? MPI.UNDEFINED : (int) count;
    }
}
