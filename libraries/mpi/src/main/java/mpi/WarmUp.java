package mpi;

/**
 * What nearly every program does. jrun runs it once, to learn which classes belong in the ranks' class-data archive.
 */
final class WarmUp {
    private WarmUp() {}

    public static void main(String[] arguments) {
        MPI.Init(arguments);
        Intracomm world = MPI.COMM_WORLD;
        int rank = world.getRank();
        int size = world.getSize();
        double[] value = {rank};
        world.sendRecvReplace(value, 1, MPI.DOUBLE, (rank + 1) % size, 0, (rank + size - 1) % size, 0);
        world.bcast(value, 1, MPI.DOUBLE, 0);
        world.allReduce(value, 1, MPI.DOUBLE, MPI.SUM);
        world.barrier();
        System.out.printf("%d of %d on %s: %.1f%n", rank, size, MPI.getProcessorName(), value[0]);
        MPI.Finalize();
    }
}
