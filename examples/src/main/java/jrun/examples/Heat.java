package jrun.examples;

import java.util.Arrays;
import mpi.Comm;
import mpi.MPI;

/**
 * Heat spreads through a plate from its hot top edge. Each rank owns a band of rows, with a halo row above and below
 * that it refreshes from its neighbours before every step. Rank 0 then solves the whole plate alone, and compares.
 */
final class Heat {
    private static final int WIDTH = 128;
    private static final int STEPS = 200;

    private Heat() {}

    static void run(String[] args) {
        MPI.Init(args);
        Comm world = MPI.COMM_WORLD;
        int rows = (WIDTH + world.getSize() - 1) / world.getSize();
        double[] band = solve(world, rows);
        double[] plate = world.getRank() == 0 ? new double[world.getSize() * band.length] : null;
        world.gather(band, band.length, MPI.DOUBLE, plate, band.length, MPI.DOUBLE, 0);

        if (plate != null) {
            if (!Arrays.equals(plate, solve(MPI.COMM_SELF, rows * world.getSize()))) {
                System.err.println("heat differs from the serial result");
                world.abort(1);
            }
            System.out.println("heat on " + world.getSize() + " ranks matches the serial result: mean temperature "
                    + (float) (Arrays.stream(plate).sum() / plate.length));
        }
        MPI.Finalize();
    }

    /** Returns this rank's rows. A rank that is alone has no neighbours, and so sends nothing. */
    private static double[] solve(Comm comm, int rows) {
        int above = comm.getRank() > 0 ? comm.getRank() - 1 : MPI.PROC_NULL;
        int below = comm.getRank() < comm.getSize() - 1 ? comm.getRank() + 1 : MPI.PROC_NULL;
        double[] now = new double[(rows + 2) * WIDTH];
        if (above == MPI.PROC_NULL) {
            Arrays.fill(now, 0, WIDTH, 100);
        }
        for (int step = 0; step < STEPS; step++) {
            pass(comm, now, 1, above, rows + 1, below);
            pass(comm, now, rows, below, 0, above);
            double[] next = now.clone();
            for (int row = 1; row <= rows; row++) {
                for (int i = row * WIDTH + 1; i < (row + 1) * WIDTH - 1; i++) {
                    next[i] = (now[i - 1] + now[i + 1] + now[i - WIDTH] + now[i + WIDTH]) / 4;
                }
            }
            now = next;
        }
        return Arrays.copyOfRange(now, WIDTH, (rows + 1) * WIDTH);
    }

    /** Sends an edge row to one neighbour, and fills a halo row from the other. */
    private static void pass(Comm comm, double[] band, int edge, int target, int halo, int source) {
        comm.sendRecv(
                MPI.slice(band, edge * WIDTH),
                WIDTH,
                MPI.DOUBLE,
                target,
                0,
                MPI.slice(band, halo * WIDTH),
                WIDTH,
                MPI.DOUBLE,
                source,
                0);
    }
}
