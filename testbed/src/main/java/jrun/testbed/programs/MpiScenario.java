package jrun.testbed.programs;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import jrun.api.Job;
import mpi.Comm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** Uses package mpi in the way that the first argument names. */
public final class MpiScenario {
    private static final Intracomm WORLD = MPI.COMM_WORLD;

    private MpiScenario() {}

    public static void main(String[] args) throws IOException {
        try (Job job = Job.join()) {
            MPI.InitThread(args, args[0].equals("desert") ? MPI.THREAD_MULTIPLE : MPI.THREAD_SINGLE);
            switch (args[0]) {
                case "exchange" -> exchange();
                case "wrong-rank" -> WORLD.barrier();
                case "exit" -> lastRankExits(Integer.parseInt(args[1]));
                case "desert" -> lastRankDeserts();
                case "allocation" -> countAllocation();
                case "no-descriptors" -> sendWithNoDescriptors();
                default -> throw new IllegalArgumentException(args[0]);
            }
            if (args[0].equals("wrong-rank") && job.rank() == 1) {
                WORLD.send(null, 0, MPI.INT, 99, 0);
            }
            MPI.Finalize();
            job.fence();
        }
    }

    /** Every pair swaps a long message. Each rank then says what it has seen. */
    private static void exchange() throws IOException {
        int count = 300_000;
        int[] sent = new int[WORLD.getSize() * count];
        Arrays.fill(sent, WORLD.getRank());
        int[] received = new int[sent.length];
        WORLD.allToAll(sent, count, MPI.INT, received, count, MPI.INT);
        for (int i = 0; i < received.length; i++) {
            if (received[i] != i / count) {
                throw new AssertionError("element " + i + " is " + received[i]);
            }
        }
        int neighbours = WORLD.splitType(Comm.TYPE_SHARED, 0, MPI.INFO_NULL).getSize();
        long mapped = Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.contains("/mpi-"))
                .count();
        System.out.println(WORLD.getRank() + " of " + MPI.INFO_ENV.get("maxprocs") + ": " + neighbours
                + " on its host, " + mapped + " shared, " + tcpSockets() + " tcp");
        WORLD.barrier();
    }

    /** The others wait for it, and report the error if they live to see one. */
    private static void lastRankExits(int status) {
        int last = WORLD.getSize() - 1;
        WORLD.barrier();
        if (WORLD.getRank() == last) {
            Runtime.getRuntime().halt(status);
        }
        if (status == 0) {
            WORLD.setErrhandler(MPI.ERRORS_RETURN);
        }
        try {
            WORLD.recv(null, 0, MPI.INT, WORLD.getRank() == 0 ? last : MPI.ANY_SOURCE, 0);
        } catch (MPIException e) {
            System.out.println(String.valueOf(e.getMessage()).replaceAll(",.*", ""));
            MPI.Finalize();
            System.exit(0);
        }
    }

    /** It has a link to neither of the others, of which one polls and one listens to all. */
    private static void lastRankDeserts() {
        int last = WORLD.getSize() - 1;
        if (WORLD.getRank() == last) {
            System.exit(0);
        }
        WORLD.setErrhandler(MPI.ERRORS_RETURN);
        try {
            while (WORLD.getRank() == 0 && WORLD.iProbe(last, 0) == null) {
                Thread.onSpinWait();
            }
            WORLD.recv(null, 0, MPI.INT, MPI.ANY_SOURCE, 0);
        } catch (MPIException e) {
            System.out.println(e.getMessage());
            MPI.Finalize();
            System.exit(0);
        }
    }

    /**
     * A batch in which a rank has slept, or met a message that came early, has allocated for that. So the least counts.
     */
    private static void countAllocation() {
        com.sun.management.ThreadMXBean threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        int calls = 1000;
        double[] in = new double[1];
        double[] out = new double[1];
        long least = Long.MAX_VALUE;
        for (int batch = 0; batch < 2000 && WORLD.agree(least < calls ? 1 : 0) == 0; batch++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < calls; i++) {
                WORLD.allReduce(in, out, 1, MPI.DOUBLE, MPI.SUM);
                WORLD.bcast(in, 1, MPI.DOUBLE, 0);
                WORLD.reduce(in, out, 1, MPI.DOUBLE, MPI.SUM, 0);
                if (WORLD.getRank() == 0) {
                    WORLD.send(in, 1, MPI.DOUBLE, 1, 0);
                } else {
                    WORLD.recv(out, 1, MPI.DOUBLE, 0, 0);
                }
            }
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        }
        System.out.println(least / calls + " bytes a round");
    }

    private static void sendWithNoDescriptors() {
        if (WORLD.getRank() != 0) {
            WORLD.recv(null, 0, MPI.INT, 0, 0);
            return;
        }
        List<InputStream> hoard = new ArrayList<>();
        try {
            while (true) {
                hoard.add(new FileInputStream("/dev/null"));
            }
        } catch (IOException noneLeft) {
            WORLD.send(new int[] {hoard.size()}, 0, MPI.INT, 1, 0);
        }
    }

    /** Counts this process's listening and connected ones. */
    private static long tcpSockets() throws IOException {
        String table = Files.readString(Path.of("/proc/net/tcp")) + Files.readString(Path.of("/proc/net/tcp6"));
        long count = 0;
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            for (Path descriptor : descriptors.toList()) {
                String target = linkTarget(descriptor);
                if (target.startsWith("socket:[") && table.contains(" " + target.replaceAll("\\D", "") + " ")) {
                    count++;
                }
            }
        }
        return count;
    }

    private static String linkTarget(Path link) {
        try {
            return Files.readSymbolicLink(link).toString();
        } catch (IOException closedMeanwhile) {
            return "";
        }
    }
}
