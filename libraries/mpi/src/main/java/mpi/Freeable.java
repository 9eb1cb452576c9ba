package mpi;

/** An object that MPI can be told to let go of. */
public interface Freeable {
    /** Makes this a null object, which can no longer be used. Operations that are under way go on. */
    void free() throws MPIException;
}
