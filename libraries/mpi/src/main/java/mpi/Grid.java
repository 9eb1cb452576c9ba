package mpi;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The arithmetic of a Cartesian topology. Ranks run in row-major order. */
@SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
record Grid(int[] dims, boolean[] periods) {
    /** Checks and copies a user's arrays. */
    static Grid of(int[] dims, boolean[] periods, Comm comm) {
        if (periods.length < dims.length) {
            throw comm.error(MPI.ERR_ARG, "each of the " + dims.length + " dimensions needs a period");
        }
        long size = 1;
        for (int length : dims) {
            size *= length;
            if (length < 1 || size > comm.getSize()) {
                throw comm.error(
                        length < 1 ? MPI.ERR_DIMS : MPI.ERR_ARG,
                        "a grid of " + Arrays.toString(dims) + " does not fit " + comm.getSize() + " ranks");
            }
        }
        return new Grid(dims.clone(), Arrays.copyOf(periods, dims.length));
    }

    /**
     * Returns factors of a number, largest first and each as small as it can be; or null if one must pass the limit.
     */
    static int @Nullable [] balancedFactors(int number, int count, int limit) {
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

    int size() {
        return Arrays.stream(dims).reduce(1, (size, length) -> size * length);
    }

    int[] coordsOf(int rank) {
        int[] coords = new int[dims.length];
        for (int axis = dims.length - 1, rest = rank; axis >= 0; rest /= dims[axis--]) {
            coords[axis] = rest % dims[axis];
        }
        return coords;
    }

    /** Returns PROC_NULL for a place beyond an edge. */
    int rankAt(int[] coords) {
        int rank = 0;
        for (int axis = 0; axis < dims.length; axis++) {
            int wrapped = Math.floorMod(coords[axis], dims[axis]);
            if (wrapped != coords[axis] && !periods[axis]) {
                return MPI.PROC_NULL;
            }
            rank = rank * dims[axis] + wrapped;
        }
        return rank;
    }

    int shifted(int rank, int axis, long distance) {
        int[] coords = coordsOf(rank);
        long moved = coords[axis] + distance;
        coords[axis] = Math.floorMod(moved, dims[axis]);
        return periods[axis] || moved == coords[axis] ? rankAt(coords) : MPI.PROC_NULL;
    }

    Grid keeping(boolean[] axes) {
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
