package mpi;

import mpi.internal.collective.NeighbourRanks;
import mpi.internal.comm.Contexts;
import mpi.internal.comm.Grid;
import org.jspecify.annotations.Nullable;

/** A communicator whose ranks lie on a grid. A rank's neighbours are the one below and the one above on each axis. */
public final class CartComm extends Intracomm {
    private final Grid grid;

    CartComm(Grid grid) {
        this.grid = grid;
    }

    /** Replaces the zeros in {@code dims} with lengths that are as even as can be, so that their product is nnodes. */
    public static void createDims(int nnodes, int[] dims) throws MPIException {
        MPI.COMM_WORLD.perform(() -> Grid.fillDimensions(nnodes, dims));
    }

    @Override
    public CartComm dup() throws MPIException {
        return (CartComm) super.dup();
    }

    @Override
    public CartComm dupWithInfo(@Nullable Info info) throws MPIException {
        return (CartComm) super.dupWithInfo(info);
    }

    @Override
    public CartComm iDup() throws MPIException {
        return (CartComm) super.iDup();
    }

    @Override
    public CartComm clone() {
        return (CartComm) super.clone();
    }

    /** Returns the grid's shape, and this rank's place. */
    public CartParms getTopo() throws MPIException {
        return new CartParms(grid.dims(), grid.periods(), grid.coordsOf(getRank()));
    }

    /** Returns the rank at a place. Coordinates wrap round on periodic axes. */
    public int getRank(int[] coords) throws MPIException {
        return attempt(() -> grid.checkedRankAt(arguments.array(coords, grid.dims().length, "coordinates")));
    }

    /** Returns a rank's place. */
    public int[] getCoords(int rank) throws MPIException {
        return grid.coordsOf(arguments.rank(rank));
    }

    /** Returns this rank's partners if all data moves {@code disp} places along an axis. */
    public ShiftParms shift(int direction, int disp) throws MPIException {
        return attempt(() -> new ShiftParms(
                grid.shifted(getRank(), direction, -(long) disp), grid.shifted(getRank(), direction, disp)));
    }

    /** Returns the part of the grid that passes through this rank along the axes kept. Collective. */
    public CartComm sub(boolean[] remainDims) throws MPIException {
        return derive(
                new CartComm(attempt(() -> grid.keeping(remainDims))),
                calls -> Contexts.of(calls, "sub", grid.membersThrough(context(), remainDims)));
    }

    /** Returns the rank that this one would have on such a grid, or {@link MPI#UNDEFINED}. */
    public int map(int[] dims, boolean[] periods) throws MPIException {
        return rankAmongFirst(gridOf(dims, periods).size());
    }

    @Override
    Comm newUnboundCopy() {
        return new CartComm(grid);
    }

    @Override
    int topology() {
        return MPI.CART;
    }

    @Override
    NeighbourRanks neighbours() {
        int[] ranks = new int[2 * grid.dims().length];
        for (int i = 0; i < ranks.length; i++) {
            ranks[i] = grid.shifted(getRank(), i / 2, i % 2 == 0 ? -1 : 1);
        }
        return new NeighbourRanks(ranks, ranks, true);
    }
}
