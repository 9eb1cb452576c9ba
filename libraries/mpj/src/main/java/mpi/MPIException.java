package mpi;

import mpjdev.MPJDevException;

/** An MPI call failed. It is thrown whatever the error handler. */
public class MPIException extends MPJDevException {
    private static final long serialVersionUID = 1;

    /** Makes one with no message. */
    public MPIException() {}

    /** Makes one with a message. */
    public MPIException(String message) {
        super(message);
    }

    /** Makes one with a cause. */
    public MPIException(Throwable cause) {
        super(cause);
    }
}
