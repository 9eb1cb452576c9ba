package mpi;

import java.util.Arrays;
import mpi.internal.collective.NeighbourRanks;
import org.jspecify.annotations.Nullable;

/** A communicator whose ranks lie on a grid. A rank's neighbours are the one below and the one above on each axis. */
public final class CartComm extends Intracomm {
    private final Grid grid;

    CartComm(Grid grid) {
        this.grid = grid;
    }

    /** Replaces the zeros in {@code dims} with lengths that are as even as can be, so that their product is nnodes. */
    public static void createDims(int nnodes, int[] dims) throws MPIException {
        int rest = nnodes;
        int free = 0;
        for (int length : dims) {
            free += length == 0 ? 1 : 0;
            rest = length >= 0 && rest % Math.max(1, length) == 0 ? rest / Math.max(1, length) : 0;
        }
        int[] factors = rest < 1 ? null : Grid.balancedFactors(rest, free, rest);
        if (factors == null) {
            throw MPI.error(MPI.ERR_DIMS, nnodes + " nodes cannot fill a grid of " + Arrays.toString(dims));
        }
        for (int axis = 0, next = 0; axis < dims.length; axis++) {
            if (dims[axis] == 0) {
                dims[axis] = factors[next++];
            }
        }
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
        int rank = grid.rankAt(arguments.array(coords, grid.dims().length, "coordinates"));
        if (rank == MPI.PROC_NULL) {
            throw error(MPI.ERR_ARG, Arrays.toString(coords) + " is outside a grid of " + Arrays.toString(grid.dims()));
        }
        return rank;
    }

    /** Returns a rank's place. */
    public int[] getCoords(int rank) throws MPIException {
        return grid.coordsOf(arguments.rank(rank));
    }

    /** Returns this rank's partners if all data moves {@code disp} places along an axis. */
    public ShiftParms shift(int direction, int disp) throws MPIException {
        if (direction < 0 || direction >= grid.dims().length) {
            throw error(
                    MPI.ERR_DIMS, "there is no axis " + direction + " in a grid of " + Arrays.toString(grid.dims()));
        }
        return new ShiftParms(
                grid.shifted(getRank(), direction, -(long) disp), grid.shifted(getRank(), direction, disp));
    }

    /** Returns the part of the grid that passes through this rank along the axes kept. Collective. */
    public CartComm sub(boolean[] remainDims) throws MPIException {
        if (remainDims.length < grid.dims().length) {
            throw error(MPI.ERR_ARG, "each of the " + grid.dims().length + " dimensions must be kept or dropped");
        }
        Grid part = grid.keeping(remainDims);
        int[] members = new int[part.size()];
        int[] coords = grid.coordsOf(getRank());
        int own = 0;
        for (int rank = 0; rank < members.length; rank++) {
            int[] partCoords = part.coordsOf(rank);
            for (int axis = 0, next = 0; axis < coords.length; axis++) {
                if (remainDims[axis]) {
                    coords[axis] = partCoords[next++];
                }
            }
            members[rank] = context().members()[grid.rankAt(coords)];
            own = grid.rankAt(coords) == getRank() ? rank : own;
        }
        return adopt(new CartComm(part), context().nextChildId(), members, own);
    }

    /** Returns the rank that this one would have on such a grid, or {@link MPI#UNDEFINED}. */
    public int map(int[] dims, boolean[] periods) throws MPIException {
        return rankAmongFirst(Grid.of(dims, periods, this).size());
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
