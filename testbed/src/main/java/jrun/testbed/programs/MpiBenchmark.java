package jrun.testbed.programs;

import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Locale;
import mpi.Comm;
import mpi.MPI;

/** Ping-pong and allreduce between two ranks, on arrays. bench-mpi.c has the same loops, and bench-mpi runs both. */
public final class MpiBenchmark {
    private static final int BATCHES = 31;
    private static final double WARM_UP_SECONDS = 1.5;
    private static final double BATCH_SECONDS = 0.01;

    private final Comm world = MPI.COMM_WORLD;
    private final boolean reducing;
    private final double[] in;
    private final double[] out;

    private MpiBenchmark(boolean reducing, int bytes) {
        this.reducing = reducing;
        this.in = new double[bytes / Double.BYTES];
        this.out = new double[in.length];
        Arrays.fill(in, 1);
    }

    public static void main(String[] args) {
        long startNanos = System.nanoTime();
        MPI.Init(args);
        MPI.COMM_WORLD.barrier();
        if (args.length == 2) {
            new MpiBenchmark(args[0].equals("allreduce"), Integer.parseInt(args[1])).measureCold();
            MPI.Finalize();
            return;
        }
        if (MPI.COMM_WORLD.getRank() == 0) {
            System.out.println("init-and-barrier " + (System.nanoTime() - startNanos) / 1000 + " 0");
        }
        for (boolean reducing : new boolean[] {false, true}) {
            for (int bytes : new int[] {8, 1 << 20}) {
                new MpiBenchmark(reducing, bytes).measure();
            }
        }
        MPI.Finalize();
    }

    /** Prints the name, the median batch's microseconds for one operation, and the bytes allocated for one. */
    private void measure() {
        int rounds = 1;
        for (double spent = 0; spent < WARM_UP_SECONDS; ) {
            double seconds = time(rounds);
            spent += seconds;
            rounds = (int) Math.max(1, Math.min(2.0 * rounds, rounds * BATCH_SECONDS / seconds));
        }
        int operations = reducing ? rounds : 2 * rounds;
        double[] micros = new double[BATCHES];
        long allocatedBefore = allocatedBytes();
        for (int batch = 0; batch < BATCHES; batch++) {
            micros[batch] = time(rounds) * 1e6 / operations;
        }
        long allocated = (allocatedBytes() - allocatedBefore) / BATCHES / operations;
        Arrays.sort(micros);
        if (out[out.length - 1] != (reducing ? 2 : 1)) {
            world.abort(1);
        }
        if (world.getRank() == 0) {
            System.out.printf(Locale.ROOT, "%s %.3f %d%n", name(), micros[BATCHES / 2], allocated);
        }
    }

    /** The same for the whole of the first rounds that a JVM makes. */
    private void measureCold() {
        int rounds = in.length == 1 ? 150_000 : 500;
        double micros = time(rounds) * 1e6 / (reducing ? rounds : 2 * rounds);
        if (world.getRank() == 0) {
            System.out.printf(Locale.ROOT, "%s %.3f 0%n", name(), micros);
        }
    }

    private String name() {
        return (reducing ? "allreduce-" : "ping-pong-") + in.length * Double.BYTES;
    }

    /** Returns rank 0's time to both ranks, so that they agree on what to do next. */
    private double time(int rounds) {
        int rank = world.getRank();
        world.barrier();
        double start = MPI.wtime();
        for (int round = 0; round < rounds; round++) {
            if (reducing) {
                world.allReduce(in, out, in.length, MPI.DOUBLE, MPI.SUM);
            } else if (rank == 0) {
                world.send(in, in.length, MPI.DOUBLE, 1, 0);
                world.recv(out, in.length, MPI.DOUBLE, 1, 0);
            } else {
                world.recv(out, in.length, MPI.DOUBLE, 0, 0);
                world.send(out, in.length, MPI.DOUBLE, 0, 0);
            }
        }
        double[] seconds = {MPI.wtime() - start};
        world.bcast(seconds, 1, MPI.DOUBLE, 0);
        return seconds[0];
    }

    private static long allocatedBytes() {
        return ((com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean()).getCurrentThreadAllocatedBytes();
    }
}
