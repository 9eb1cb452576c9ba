package jrun.testbed.programs;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/**
 * Two ranks swap long messages and check them, until there is a file "stop". Rank 0 answers each of the files "ask1",
 * "ask2" and so on with a line, after one more swap. A rank that gets an error prints it.
 */
public final class MpiTraffic {
    private static final String MARKER = "MARK";
    private static final int BYTES = 3 << 20;

    private MpiTraffic() {}

    public static void main(String[] args) {
        MPI.Init(args);
        MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
        try {
            swapUntilStopped(MPI.COMM_WORLD);
        } catch (MPIException e) {
            System.out.println(e.getMessage());
        }
        MPI.Finalize();
    }

    private static void swapUntilStopped(Intracomm world) {
        int other = 1 - world.getRank();
        byte[] sent = MARKER.repeat(BYTES / MARKER.length()).getBytes(US_ASCII);
        byte[] received = new byte[BYTES];
        boolean[] stop = {false};
        int question = 1;
        for (int round = 0; !stop[0]; round++) {
            boolean asked = world.getRank() == 0 && Files.exists(Path.of("ask" + question));
            for (int i = 0; i < BYTES; i += 1000) {
                sent[i] = (byte) (round + i / 1000);
            }
            world.sendRecv(sent, BYTES, MPI.BYTE, other, 0, received, BYTES, MPI.BYTE, other, 0);
            if (!Arrays.equals(sent, received)) {
                throw new AssertionError("round " + round + " differs at " + Arrays.mismatch(sent, received));
            }
            if (asked) {
                System.out.println("answer " + question++);
            }
            stop[0] = Files.exists(Path.of("stop"));
            world.bcast(stop, 1, MPI.BOOLEAN, 0);
        }
    }
}
