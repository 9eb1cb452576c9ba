package mpi;

/** The shape of a grid, and this rank's place in it. */
public final class CartParms {
    private final int[] dims;
    private final boolean[] periods;
    private final int[] coords;

    CartParms(int[] dims, boolean[] periods, int[] coords) {
        this.dims = dims;
        this.periods = periods;
        this.coords = coords;
    }

    /** Returns the number of axes. */
    public int getDimCount() {
        return dims.length;
    }

    /** Returns the length of an axis. */
    public int getDim(int i) {
        return dims[i];
    }

    /** Returns whether an axis wraps round. */
    public boolean getPeriod(int i) {
        return periods[i];
    }

    /** Returns this rank's coordinate on an axis. */
    public int getCoord(int i) {
        return coords[i];
    }
}
