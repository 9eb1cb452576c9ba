package mpi;

/** An MPI call failed. It is thrown under {@link MPI#ERRORS_RETURN}, and by any call before Init or after Finalize. */
public final class MPIException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int errorClass;

    /** Makes an exception of class {@link MPI#ERR_OTHER}. */
    public MPIException(String message) {
        this(MPI.ERR_OTHER, message);
    }

    /** Makes an exception of class {@link MPI#ERR_OTHER}. */
    public MPIException(Throwable cause) {
        super(cause);
        errorClass = MPI.ERR_OTHER;
    }

    MPIException(int errorClass, String message) {
        super(message);
        this.errorClass = errorClass;
    }

    /** Returns the same as {@link #getErrorClass}. */
    public int getErrorCode() {
        return errorClass;
    }

    /** Returns one of the {@code ERR_} constants of {@link MPI}. */
    public int getErrorClass() {
        return errorClass;
    }
}
