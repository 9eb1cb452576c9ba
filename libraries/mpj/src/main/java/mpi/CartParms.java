package mpi;

/** A grid's shape, and this rank's place. */
@SuppressWarnings("checkstyle:MemberName")
public class CartParms {
    /** The length of each axis. */
    public int[] dims;

    /** Whether each axis wraps round. */
    public boolean[] periods;

    /** This rank's place. */
    public int[] coords;

    CartParms(int[] dims, boolean[] periods, int[] coords) {
        this.dims = dims;
        this.periods = periods;
        this.coords = coords;
    }
}
