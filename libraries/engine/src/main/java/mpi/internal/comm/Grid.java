package mpi.internal.comm;

import java.util.Arrays;
import mpi.internal.Failure;
import mpi.internal.engine.Context;
import org.jspecify.annotations.Nullable;

/** The arithmetic of a Cartesian topology. Ranks run in row-major order. */
@SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
public record Grid(int[] dims, boolean[] periods) {
    /** Checks and copies a user's arrays, for a communicator of so many ranks. */
    public static Grid of(int[] dims, boolean[] periods, int ranks) {
        if (periods.length < dims.length) {
            throw Failure.Kind.ARGUMENT.because("each of the " + dims.length + " dimensions needs a period");
        }
        long size = 1;
        for (int length : dims) {
            size *= length;
            if (length < 1 || size > ranks) {
                throw (length < 1 ? Failure.Kind.DIMENSIONS : Failure.Kind.ARGUMENT)
                        .because("a grid of " + Arrays.toString(dims) + " does not fit " + ranks + " ranks");
            }
        }
        return new Grid(dims.clone(), Arrays.copyOf(periods, dims.length));
    }

    /**
     * Replaces the zeros in {@code dims} with lengths that are as even as can be, so that their product is the count.
     */
    public static void fillDimensions(int nodes, int[] dims) {
        int rest = nodes;
        int free = 0;
        for (int length : dims) {
            free += length == 0 ? 1 : 0;
            rest = length >= 0 && rest % Math.max(1, length) == 0 ? rest / Math.max(1, length) : 0;
        }
        int[] factors = rest < 1 ? null : balancedFactors(rest, free, rest);
        if (factors == null) {
            throw Failure.Kind.DIMENSIONS.because(nodes + " nodes cannot fill a grid of " + Arrays.toString(dims));
        }
        for (int axis = 0, next = 0; axis < dims.length; axis++) {
            if (dims[axis] == 0) {
                dims[axis] = factors[next++];
            }
        }
    }

    /**
     * Returns factors of a number, largest first and each as small as it can be; or null if one must pass the limit.
     */
    private static int @Nullable [] balancedFactors(int number, int count, int limit) {
        if (count <= 1 || number == 1) {
            int[] factors = new int[count];
            Arrays.fill(factors, number);
            return number <= (count == 0 ? 1 : limit) ? factors : null;
        }
        for (long first = 2; first <= Math.min(number, limit); first++) {
            int[] rest = number % first == 0 ? balancedFactors((int) (number / first), count - 1, (int) first) : null;
            if (rest != null) {
                int[] factors = new int[count];
                factors[0] = (int) first;
                System.arraycopy(rest, 0, factors, 1, rest.length);
                return factors;
            }
        }
        return null;
    }

    public int size() {
        return Arrays.stream(dims).reduce(1, (size, length) -> size * length);
    }

    public int[] coordsOf(int rank) {
        int[] coords = new int[dims.length];
        for (int axis = dims.length - 1, rest = rank; axis >= 0; rest /= dims[axis--]) {
            coords[axis] = rest % dims[axis];
        }
        return coords;
    }

    /** Returns PROC_NULL for a place beyond an edge. */
    public int rankAt(int[] coords) {
        int rank = 0;
        for (int axis = 0; axis < dims.length; axis++) {
            int wrapped = Math.floorMod(coords[axis], dims[axis]);
            if (wrapped != coords[axis] && !periods[axis]) {
                return Context.PROC_NULL;
            }
            rank = rank * dims[axis] + wrapped;
        }
        return rank;
    }

    /** The same for a user's coordinates, which must be on the grid. */
    public int checkedRankAt(int[] coords) {
        int rank = coords.length < dims.length ? Context.PROC_NULL : rankAt(coords);
        if (rank == Context.PROC_NULL) {
            throw Failure.Kind.ARGUMENT.because(
                    Arrays.toString(coords) + " is outside a grid of " + Arrays.toString(dims));
        }
        return rank;
    }

    /** Returns the members of the part of the grid that passes through a rank along the axes kept. */
    public int[] membersThrough(Context context, boolean[] axes) {
        Grid part = keeping(axes);
        int[] members = new int[part.size()];
        int[] coords = coordsOf(context.rank());
        for (int rank = 0; rank < members.length; rank++) {
            int[] partCoords = part.coordsOf(rank);
            for (int axis = 0, next = 0; axis < coords.length; axis++) {
                if (axes[axis]) {
                    coords[axis] = partCoords[next++];
                }
            }
            members[rank] = context.members()[rankAt(coords)];
        }
        return members;
    }

    public int shifted(int rank, int axis, long distance) {
        if (axis < 0 || axis >= dims.length) {
            throw Failure.Kind.DIMENSIONS.because(
                    "there is no axis " + axis + " in a grid of " + Arrays.toString(dims));
        }
        int[] coords = coordsOf(rank);
        long moved = coords[axis] + distance;
        coords[axis] = Math.floorMod(moved, dims[axis]);
        return periods[axis] || moved == coords[axis] ? rankAt(coords) : Context.PROC_NULL;
    }

    public Grid keeping(boolean[] axes) {
        if (axes.length < dims.length) {
            throw Failure.Kind.ARGUMENT.because("each of the " + dims.length + " dimensions must be kept or dropped");
        }
        int[] keptDims = new int[dims.length];
        boolean[] keptPeriods = new boolean[dims.length];
        int count = 0;
        for (int axis = 0; axis < dims.length; axis++) {
            if (axes[axis]) {
                keptDims[count] = dims[axis];
                keptPeriods[count++] = periods[axis];
            }
        }
        return new Grid(Arrays.copyOf(keptDims, count), Arrays.copyOf(keptPeriods, count));
    }
}
