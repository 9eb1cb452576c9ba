package mpi;

import static mpi.Ranks.fails;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.IntBuffer;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mpi.Ranks.Transport;
import mpi.internal.collective.AllToAll;
import mpi.internal.collective.Broadcast;
import mpi.internal.collective.Gather;
import mpi.internal.collective.Reduce;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class CollectivesTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9})
    void everyCollectiveMatchesTheModelOnBothSidesOfEverySwitch(int size) {
        int[] switches = {
            Integer.BYTES,
            AllToAll.SMALL_BLOCK_BYTES,
            Gather.SMALL_BLOCK_BYTES,
            Gather.SMALL_TOTAL_BYTES / size,
            Reduce.LARGE_BYTES / size,
            Reduce.LARGE_BYTES
        };
        Ranks.run(size, Transport.MIXED, world -> {
            Random random = new Random(size);
            for (int step = -1; step <= 1; step++) {
                for (int bytes : switches) {
                    new CollectiveModel(world, bytes / Integer.BYTES + step, random).checkAll();
                }
                new CollectiveModel(world, Broadcast.LARGE_BYTES / Integer.BYTES + step, random).checkBcast();
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void everyCollectiveMatchesTheModelWithBlocksTooLongToSendEagerly(Transport transport) {
        Ranks.run(3, transport, world -> new CollectiveModel(world, 40_000, new Random(1)).checkAll());
    }

    @Property(tries = 15)
    void everyCollectiveMatchesTheModelOnAnyCommunicator(
            @ForAll @IntRange(min = 1, max = 9) int size, @ForAll Transport transport, @ForAll long seed) {
        Ranks.run(size, transport, world -> {
            Random random = new Random(seed);
            int[] keys = random.ints(size).toArray();
            Intracomm shuffled = world.split(0, keys[world.getRank()]);
            for (int round = 0; round < 3; round++) {
                new CollectiveModel(shuffled, random.nextInt(1 << random.nextInt(16)), random).checkAll();
            }
        });
    }

    @Test
    void nonBlockingCollectivesOverlapAndGoOnDuringOtherCalls() {
        Ranks.run(5, Transport.MIXED, world -> {
            IntBuffer[] sums = new IntBuffer[20];
            Request[] requests = new Request[sums.length];
            for (int i = 0; i < sums.length; i++) {
                sums[i] = MPI.newIntBuffer(1).put(0, i);
                requests[i] = world.iAllReduce(sums[i], 1, MPI.INT, MPI.SUM);
            }
            // Rank 0 sends only when it has its results, for which it needs the ranks that are blocked in recv.
            if (world.getRank() > 0) {
                world.recv(null, 0, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
            }
            Request.waitAll(requests);
            for (int rank = 1; rank < 5 && world.getRank() == 0; rank++) {
                world.send(null, 0, MPI.INT, rank, 0);
            }
            assertThat(Stream.of(sums).map(sum -> sum.get(0)))
                    .isEqualTo(IntStream.range(0, 20).mapToObj(i -> 5 * i).toList());
        });
    }

    @Test
    void allReduceGivesEveryRankTheSameBitsAndTakesOneArrayTwice() {
        Ranks.run(7, Transport.SHARED_MEMORY, world -> {
            for (int count : new int[] {3, 10_001}) {
                double[] data = new Random(world.getRank())
                        .doubles(count)
                        .map(x -> Math.pow(10, 30 * x))
                        .toArray();
                world.allReduce(data, data, count, MPI.DOUBLE, MPI.SUM);
                double[] first = data.clone();
                world.bcast(first, count, MPI.DOUBLE, 0);
                assertThat(data).isEqualTo(first);
            }
        });
    }

    @Test
    void aUserFunctionThatThrowsFailsItsCallWithItsStack() {
        Op broken = new Op(new UserFunction() {}, true);
        Ranks.run(2, Transport.SHARED_MEMORY, world -> {
            fails(MPI.ERR_OP, "must override", () -> world.allReduce(new int[1], 1, MPI.INT, broken));
            fails(MPI.ERR_OP, "UserFunction.call", world.iAllReduce(MPI.newIntBuffer(1), 1, MPI.INT, broken)::waitFor);
            world.barrier();
        });
    }
}
