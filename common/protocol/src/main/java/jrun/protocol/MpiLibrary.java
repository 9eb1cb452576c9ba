package jrun.protocol;

/** A family of MPI libraries, as the wire-up protocol that a rank speaks gives it away. */
public enum MpiLibrary {
    JAVA,
    MPICH,
    OPEN_MPI
}
