package jrun.examples;

import mpi.Intercomm;
import mpi.MPI;

/** A spawn: the job starts two workers from its own jar, gives them a number, and gets the sum of their answers. */
final class Workers {
    private static final int WORKERS = 2;

    private Workers() {}

    static void run(String[] args) {
        MPI.Init(args);
        Intercomm parent = Intercomm.getParent();
        int[] number = {7};
        if (parent.isNull()) {
            String jar = System.getProperty("java.class.path");
            Intercomm workers = MPI.COMM_WORLD.spawn(jar, args, WORKERS, MPI.INFO_NULL, 0, null);
            int root = MPI.COMM_WORLD.getRank() == 0 ? MPI.ROOT : MPI.PROC_NULL;
            workers.bcast(number, 1, MPI.INT, root);
            workers.reduce(null, number, 1, MPI.INT, MPI.SUM, root);
            if (root == MPI.ROOT) {
                System.out.println(workers.getRemoteSize() + " workers have answered " + number[0]);
            }
            workers.disconnect();
        } else {
            parent.bcast(number, 1, MPI.INT, 0);
            number[0] *= parent.getRank() + 1;
            parent.reduce(number, null, 1, MPI.INT, MPI.SUM, 0);
            parent.disconnect();
        }
        MPI.Finalize();
    }
}
