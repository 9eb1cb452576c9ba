package mpi;

import static mpi.Ranks.fails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import mpi.Ranks.Transport;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class IntercommTest {
    @Property(tries = 12)
    void everyCollectiveMatchesPlainLoops(
            @ForAll @IntRange(min = 1, max = 4) int left,
            @ForAll @IntRange(min = 1, max = 4) int right,
            @ForAll long seed) {
        Ranks.run(left + right, Transport.MIXED, world -> {
            int side = world.getRank() < left ? 0 : 1;
            Intracomm local = world.split(side, 0);
            Intercomm inter = world.createIntercomm(local, 0, side == 0 ? left : 0, 5);
            assertThat(List.of(inter.getSize(), inter.getRemoteSize()))
                    .isEqualTo(side == 0 ? List.of(left, right) : List.of(right, left));
            Random random = new Random(seed);
            for (int count : new int[] {1, random.nextInt(300), 20_000}) {
                new Model(inter.dup(), side, count).checkAll(random);
            }
        });
    }

    @Test
    void messagesGoToTheRemoteGroupAndAMergePutsTheHighOneLast() {
        Ranks.run(5, Transport.MIXED, world -> {
            int side = world.getRank() % 2;
            Intercomm inter = world.createIntercomm(world.split(side, 0), 0, 1 - side, 0);
            if (side == 0) {
                inter.send(new int[] {world.getRank()}, 1, MPI.INT, 1, 3);
            } else if (inter.getRank() == 1) {
                for (int i = 0; i < 3; i++) {
                    int[] sender = new int[1];
                    assertThat(2
                                    * inter.recv(sender, 1, MPI.INT, MPI.ANY_SOURCE, 3)
                                            .getSource())
                            .isEqualTo(sender[0]);
                }
            }
            assertThat(inter.merge(side == 0).allGatherObjects(world.getRank())).containsExactly(1, 3, 0, 2, 4);
            assertThat(Comm.compare(inter, inter.dup())).isEqualTo(MPI.CONGRUENT);
            assertThat(Comm.compare(inter, world)).isEqualTo(MPI.UNEQUAL);
            fails(MPI.ERR_ARG, "in place", () -> inter.allGather(new int[9], 1, MPI.INT));
        });
    }

    @ParameterizedTest
    @EnumSource
    void twoJobsMeetAtAPublishedPort(Transport transport) throws Exception {
        Ranks server = new Ranks(3, transport);
        CountDownLatch published = new CountDownLatch(1);
        CompletableFuture<Void> served = CompletableFuture.runAsync(() -> server.run(world -> {
            String port = world.getRank() == 2 ? world.session().meetings.openPort() : null;
            if (port != null) {
                world.session().meetings.publish("sums", port);
                published.countDown();
            }
            assertSums(world.accept(port, 2), false);
        }));
        published.await();
        new Ranks(2, transport).beside(server).run(world -> {
            fails(MPI.ERR_PORT, "no open port", () -> world.connect("sums", 1));
            assertSums(world.connect(world.session().meetings.lookUp("sums"), 1), true);
        });
        served.get();
    }

    @Test
    void aPortThatIsClosedRefusesWhoeverWaitsThere() {
        Ranks ranks = new Ranks(2, Transport.SHARED_MEMORY);
        ranks.run(world -> {
            Intracomm self = world.split(world.getRank(), 0);
            String port = world.bcastObject(
                    world.getRank() == 0 ? world.session().meetings.openPort() : null, 0);
            if (world.getRank() == 0) {
                await().until(() -> ranks.waitOf(1).isPresent());
                world.session().meetings.closePort(port);
            } else {
                fails(MPI.ERR_PORT, "only the rank that has opened", () -> self.accept(port, 0));
                fails(MPI.ERR_PORT, "closed before it accepted", () -> self.connect(port, 0));
            }
            world.barrier();
        });
    }

    private static void assertSums(Intercomm inter, boolean high) {
        Intracomm all = inter.merge(high);
        int[] each = new int[5];
        all.allToAll(IntStream.range(0, 5).map(to -> 10 * all.getRank() + to).toArray(), 1, MPI.INT, each, 1, MPI.INT);
        assertThat(each)
                .isEqualTo(IntStream.range(0, 5)
                        .map(from -> 10 * from + all.getRank())
                        .toArray());
        all.free();
        inter.disconnect();
    }

    private record Model(Intercomm inter, int side, int count) {
        void checkAll(Random random) {
            int rank = inter.getRank();
            int remote = inter.getRemoteSize();
            int rootSide = random.nextInt(2);
            int rootRank = random.nextInt(side == rootSide ? inter.getSize() : remote);
            int root = side != rootSide ? rootRank : rank == rootRank ? MPI.ROOT : MPI.PROC_NULL;
            int[] own = of(side, rank, count);
            int[] theirs = IntStream.range(0, remote)
                    .flatMap(other -> IntStream.of(of(1 - side, other, count)))
                    .toArray();

            int[] data = own.clone();
            inter.iBcast(IntBuffer.wrap(data), count, MPI.INT, root).waitFor();
            assertThat(data).isEqualTo(side == rootSide ? own : of(rootSide, rootRank, count));
            assertThat(inter.bcastObject("from " + side + rank, root))
                    .isEqualTo(root < 0 ? "from " + side + rank : "from " + rootSide + rootRank);

            int[] all = new int[remote * count];
            inter.gather(own, count, MPI.INT, all, count, MPI.INT, root);
            assertThat(all).isEqualTo(root == MPI.ROOT ? theirs : new int[all.length]);

            data = new int[count];
            inter.scatter(of(side, rank, remote * count), count, MPI.INT, data, count, MPI.INT, root);
            assertThat(data)
                    .isEqualTo(root < 0 ? new int[count] : part(of(rootSide, rootRank, (rank + 1) * count), rank));

            data = new int[count];
            inter.reduce(own, data, count, MPI.INT, MPI.SUM, root);
            assertThat(data).isEqualTo(root == MPI.ROOT ? remoteSums(count) : new int[count]);

            inter.barrier();
            inter.iAllReduce(IntBuffer.wrap(own), IntBuffer.wrap(data), count, MPI.INT, MPI.SUM)
                    .waitFor();
            assertThat(data).isEqualTo(remoteSums(count));

            all = new int[remote * count];
            inter.allGather(own, count, MPI.INT, all, count, MPI.INT);
            assertThat(all).isEqualTo(theirs);

            inter.allToAll(of(side, rank, remote * count), count, MPI.INT, all, count, MPI.INT);
            assertThat(all)
                    .isEqualTo(IntStream.range(0, remote)
                            .flatMap(other -> IntStream.of(part(of(1 - side, other, (rank + 1) * count), rank)))
                            .toArray());

            int total = inter.getSize() * remote;
            data = new int[remote];
            inter.reduceScatterBlock(of(side, rank, total), data, remote, MPI.INT, MPI.SUM);
            assertThat(data).isEqualTo(Arrays.copyOfRange(remoteSums(total), rank * remote, (rank + 1) * remote));
        }

        private int[] part(int[] values, int index) {
            return Arrays.copyOfRange(values, index * count, (index + 1) * count);
        }

        private int[] remoteSums(int length) {
            int[] sums = new int[length];
            for (int other = 0; other < inter.getRemoteSize(); other++) {
                int[] values = of(1 - side, other, length);
                Arrays.setAll(sums, i -> sums[i] + values[i]);
            }
            return sums;
        }

        private static int[] of(int group, int rank, int length) {
            return IntStream.range(0, length)
                    .map(i -> 1_000_000 * (10 * group + rank + 1) + i)
                    .toArray();
        }
    }
}
