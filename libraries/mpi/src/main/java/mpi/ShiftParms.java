package mpi;

/** The two partners of a shift along one axis of a grid. Beyond an edge there is {@link MPI#PROC_NULL}. */
public final class ShiftParms {
    private final int source;
    private final int destination;

    ShiftParms(int source, int destination) {
        this.source = source;
        this.destination = destination;
    }

    /** Returns the rank to receive from. */
    public int getRankSource() {
        return source;
    }

    /** Returns the rank to send to. */
    public int getRankDest() {
        return destination;
    }
}
