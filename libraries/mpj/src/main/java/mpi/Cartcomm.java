package mpi;

import java.util.Objects;
import mpi.internal.comm.Grid;
import mpi.internal.engine.Context;

/** A communicator whose ranks lie on a grid. */
public class Cartcomm extends Intracomm {
    private final Grid grid;

    Cartcomm(Context context, Grid grid) {
        super(context);
        this.grid = grid;
    }

    /** Replaces the zeros in {@code dims} with lengths that are as even as can be, so that their product is nnodes. */
    public static void Dims_create(int nnodes, int[] dims) throws MPIException {
        MPI.perform(() -> Grid.fillDimensions(nnodes, dims));
    }

    @Override
    public int Topo_test() throws MPIException {
        return MPI.CART;
    }

    /** Returns the grid's shape, and this rank's place. */
    public CartParms Get() throws MPIException {
        return new CartParms(grid.dims().clone(), grid.periods().clone(), Coords(Rank()));
    }

    /** Returns the rank at a place. Coordinates wrap round on periodic axes. */
    public int Rank(int[] coords) throws MPIException {
        return MPI.attempt(() -> grid.checkedRankAt(coords));
    }

    /** Returns a rank's place. */
    public int[] Coords(int rank) throws MPIException {
        return grid.coordsOf(member(rank));
    }

    /** Returns this rank's partners if all data moves along an axis. Off an edge, MPJ Express has -1 for PROC_NULL. */
    public ShiftParms Shift(int direction, int disp) throws MPIException {
        return new ShiftParms(shifted(direction, -(long) disp), shifted(direction, disp));
    }

    /** Returns the part of the grid that passes through this rank along the axes kept. Collective. */
    public Cartcomm Sub(boolean[] remainDims) throws MPIException {
        Grid part = MPI.attempt(() -> grid.keeping(remainDims));
        return Objects.requireNonNull(
                of("Sub", grid.membersThrough(context(), remainDims), own -> new Cartcomm(own, part)));
    }

    /** Returns the rank that this one would have on such a grid, or {@link MPI#UNDEFINED}. */
    public int Map(int[] dims, boolean[] periods) throws MPIException {
        return Rank() < MPI.attempt(() -> Grid.of(dims, periods, Size())).size() ? Rank() : MPI.UNDEFINED;
    }

    @Override
    Comm with(Context other) {
        return new Cartcomm(other, grid);
    }

    private int shifted(int axis, long distance) {
        int rank = MPI.attempt(() -> grid.shifted(Rank(), axis, distance));
        return rank == Context.PROC_NULL && !MPI.isMpiJava() ? OFF_THE_EDGE : MPI.outward(rank);
    }
}
