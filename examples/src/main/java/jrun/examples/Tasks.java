package jrun.examples;

import java.nio.IntBuffer;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Win;

/** A window: the ranks take their tasks from a counter at rank 0, which works on tasks too and never has to answer. */
final class Tasks {
    private static final int TASKS = 1000;

    private Tasks() {}

    static void run(String[] args) {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        Win counter = new Win(MPI.newIntBuffer(1), 1, 1, MPI.INFO_NULL, world);

        long[] sum = {0};
        counter.lockAll(0);
        for (long task = next(counter); task < TASKS; task = next(counter)) {
            sum[0] += task * task;
        }
        counter.unlockAll();
        counter.free();

        world.reduce(sum, 1, MPI.LONG, MPI.SUM, 0);
        if (world.getRank() == 0) {
            System.out.println("the squares below " + TASKS + " add up to " + sum[0]);
        }
        MPI.Finalize();
    }

    private static int next(Win counter) {
        IntBuffer before = IntBuffer.allocate(1);
        counter.fetchAndOp(IntBuffer.wrap(new int[] {1}), before, MPI.INT, 0, 0, MPI.SUM);
        counter.flush(0);
        return before.get(0);
    }
}
