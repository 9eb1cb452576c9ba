package mpi;

import static mpi.Ranks.fails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.IntBuffer;
import java.util.Optional;
import java.util.Random;
import mpi.Ranks.Transport;
import org.junit.jupiter.api.Test;

class MistakesTest {
    @Test
    void checkedCollectivesThatDisagreeFailAtEveryRankAndNameTwo() {
        checked(5).run(world -> {
            boolean odd = world.getRank() == 3;
            int[] data = new int[9];
            fails(
                    MPI.ERR_NOT_SAME,
                    "but rank 3 calls bcast of objects",
                    odd ? () -> world.bcastObject(null, 0) : () -> world.bcast(data, 2, MPI.INT, 0));
            fails(
                    MPI.ERR_NOT_SAME,
                    "rank 0 calls allReduce of 4 bytes with SUM on INT,"
                            + " but rank 3 calls allReduce of 4 bytes with MAX on INT",
                    () -> world.allReduce(data, 1, MPI.INT, odd ? MPI.MAX : MPI.SUM));
            fails(
                    MPI.ERR_NOT_SAME,
                    "at root 0, but rank 3 calls bcast of 4 bytes at root 3",
                    () -> world.bcast(data, 1, MPI.INT, odd ? 3 : 0));
            fails(
                    MPI.ERR_NOT_SAME,
                    "but rank 3 calls bcast of 8 bytes",
                    world.iBcast(IntBuffer.wrap(data), odd ? 2 : 1, MPI.INT, 0)::waitFor);
            fails(
                    MPI.ERR_NOT_SAME,
                    "on MPI_COMM_WORLD disagree: rank 0 calls dup, but rank 3 calls barrier",
                    odd ? world::barrier : world::dup);
        });
    }

    @Test
    void aCheckedCallWithSizesOfItsOwnNamesThePair() {
        checked(2).run(world -> {
            if (world.getRank() == 1) {
                world.gatherv(new int[1], 1, MPI.INT, 0);
            } else {
                fails(
                        MPI.ERR_NOT_SAME,
                        "rank 1 calls gatherv with 4 bytes for rank 0, but rank 0 calls it with 8 bytes from rank 1",
                        () -> world.gatherv(new int[3], new int[] {1, 2}, new int[] {0, 1}, MPI.INT, 0));
            }
        });
    }

    @Test
    void theCheckPassesEveryCollectiveThatIsRight() {
        checked(4).run(world -> new CollectiveModel(world, 100, new Random(3)).checkAll());
    }

    @Test
    void aLongWaitIsReportedWithWhatHasComeInstead() {
        Ranks ranks = new Ranks(2, Transport.SHARED_MEMORY);
        ranks.run(world -> {
            if (world.getRank() == 0) {
                world.send(null, 0, MPI.INT, 1, 8);
                await().until(() -> ranks.waitOf(1).equals(Optional.of("tag 7 from rank 0, which has sent it tag 8")));
                world.send(null, 0, MPI.INT, 1, 7);
            } else {
                world.recv(null, 0, MPI.INT, 0, 7);
                assertThat(ranks.waitOf(1)).isEmpty();
            }
        });
    }

    private static Ranks checked(int size) {
        return new Ranks(size, Transport.MIXED).with("JRUN_MPI_CHECK", "1");
    }
}
