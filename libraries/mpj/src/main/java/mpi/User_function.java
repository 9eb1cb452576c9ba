package mpi;

/** The function of a user's {@link Op}. A long reduction may call it on parts of the data. */
@SuppressWarnings("checkstyle:TypeName")
public abstract class User_function {
    /** For subclasses. */
    public User_function() {}

    /** Sets each of {@code count} items of the second array to {@code first op second}. */
    public abstract void Call(
            Object invec, int inoffset, Object inoutvec, int inoutoffset, int count, Datatype datatype)
            throws MPIException;
}
