package mpi;

/** What a failed call does: {@link MPI#ERRORS_ARE_FATAL} or {@link MPI#ERRORS_RETURN}. */
public final class Errhandler {
    final boolean isFatal;

    Errhandler(boolean isFatal) {
        this.isFatal = isFatal;
    }
}
