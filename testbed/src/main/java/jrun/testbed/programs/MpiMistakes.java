package jrun.testbed.programs;

import java.util.concurrent.Executors;
import mpi.Intracomm;
import mpi.MPI;

/** Makes the mistake that the first argument names, on two ranks or more. */
public final class MpiMistakes {
    private MpiMistakes() {}

    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        Executors.newFixedThreadPool(1).submit(() -> 1).get();
        Intracomm world = MPI.COMM_WORLD;
        int rank = world.getRank();
        int[] value = {rank};
        switch (args[0]) {
            case "main-dies" -> {
                if (rank == 1) {
                    throw new IllegalStateException("bad input");
                }
                world.barrier();
            }
            case "wrong-tag" -> {
                if (rank == 0) {
                    world.send(value, 1, MPI.INT, 1, 8);
                }
                if (rank < 2) {
                    world.recv(value, 1, MPI.INT, 1 - rank, 7);
                }
                world.bcast(value, 1, MPI.INT, 0);
            }
            case "slow" -> {
                world.barrier();
                value[0] = rank == 0 ? System.in.read() : 0;
                world.bcast(value, 1, MPI.INT, 0);
            }
            case "different-ops" -> world.allReduce(value, 1, MPI.INT, rank == 1 ? MPI.MAX : MPI.SUM);
            default -> throw new IllegalArgumentException(args[0]);
        }
        MPI.Finalize();
        System.exit(0);
    }
}
