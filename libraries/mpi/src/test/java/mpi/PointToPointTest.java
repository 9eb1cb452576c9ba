package mpi;

import static mpi.Ranks.fails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mpi.Ranks.Transport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PointToPointTest {
    private static final int LARGE = 300_000;

    @ParameterizedTest
    @EnumSource
    void messagesOfEverySizeAndModeArriveWholeAndInOrder(Transport transport) {
        int[] sizes = IntStream.of(1, 32, 64, 4064, 16 << 10, 32 << 10, 64 << 10, 128 << 10, 256 << 10, 3 << 20)
                .flatMap(size -> IntStream.of(size - 1, size, size + 1))
                .toArray();
        Ranks.run(3, transport, world -> {
            world.session().bufferedSends.attach("a buffer", 16 << 20);
            List<Request> sends = new ArrayList<>();
            for (int target = 0; target < 3; target++) {
                for (int i = 0; i < sizes.length; i++) {
                    ByteBuffer data = ByteBuffer.wrap(bytes(sizes[i]));
                    sends.add(
                            switch ((i + target) % 4) {
                                case 0 -> world.iSend(data, sizes[i], MPI.BYTE, target, i);
                                case 1 -> world.isSend(data, sizes[i], MPI.BYTE, target, i);
                                case 2 -> world.ibSend(data, sizes[i], MPI.BYTE, target, i);
                                default -> world.irSend(data, sizes[i], MPI.BYTE, target, i);
                            });
                }
            }
            int[] next = new int[3];
            byte[] buffer = new byte[4 << 20];
            for (int i = 0; i < sends.size(); i++) {
                Status status = world.recv(buffer, buffer.length, MPI.BYTE, MPI.ANY_SOURCE, MPI.ANY_TAG);
                assertThat(status.getTag()).isEqualTo(next[status.getSource()]++);
                assertThat(Arrays.mismatch(
                                Arrays.copyOf(buffer, status.getCount(MPI.BYTE)), bytes(sizes[status.getTag()])))
                        .isEqualTo(-1);
            }
            Request.waitAll(sends.toArray(new Request[0]));
        });
    }

    @ParameterizedTest
    @EnumSource
    void aShortMessageLeavesTheRestAloneAndALongOneIsAnError(Transport transport) {
        Ranks.run(2, transport, world -> {
            int other = 1 - world.getRank();
            int[] buffer = {9, 9, 9, 9};
            world.send(new int[] {1}, 1, MPI.INT, other, 0);
            assertThat(world.recv(buffer, 4, MPI.INT, other, 0).getCount(MPI.INT))
                    .isEqualTo(1);
            assertThat(buffer).containsExactly(1, 9, 9, 9);
            for (int count : new int[] {3, LARGE}) {
                Request send = world.iSend(IntBuffer.allocate(count), count, MPI.INT, other, 0);
                fails(MPI.ERR_TRUNCATE, "room for 8", () -> world.recv(buffer, 2, MPI.INT, other, 0));
                send.waitFor();
                assertThat(buffer).containsExactly(0, 0, 9, 9);
            }
        });
    }

    @Test
    void receivesMatchInTheOrderPostedWhetherNamedOrWild() {
        Ranks.run(1, Transport.SHARED_MEMORY, world -> {
            int[] got = new int[4];
            Request[] receives = {
                world.iRecv(MPI.slice(got, 0), 1, MPI.INT, 0, 2),
                world.iRecv(MPI.slice(got, 1), 1, MPI.INT, MPI.ANY_SOURCE, 1),
                world.iRecv(MPI.slice(got, 2), 1, MPI.INT, 0, MPI.ANY_TAG),
                world.iRecv(MPI.slice(got, 3), 1, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG)
            };
            world.dup().send(new int[] {-1}, 1, MPI.INT, 0, 1);
            for (int i = 1; i <= 4; i++) {
                world.send(new int[] {i}, 1, MPI.INT, 0, i == 4 ? 2 : 1);
            }
            Request.waitAll(receives);
            assertThat(got).containsExactly(4, 1, 2, 3);
        });
    }

    @Test
    void theWaitAndTestFamiliesKeepTheirConventions() {
        Ranks.run(1, Transport.SHARED_MEMORY, world -> {
            Request[] all = {MPI.REQUEST_NULL, receive(world, 1), receive(world, 2), receive(world, 3), null};
            assertThat(all[1].testStatus()).isNull();
            assertThat(Request.testAny(all)).isEqualTo(MPI.UNDEFINED);
            assertThat(Request.testAnyStatus(all)).isNull();
            assertThat(Request.testSome(all)).isEmpty();

            world.send(null, 0, MPI.INT, 0, 2);
            assertThat(Request.testAll(all)).isFalse();
            assertThat(all[2].getStatus().getTag()).isEqualTo(2);
            assertThat(all[2].isNull()).isFalse();
            assertThat(Request.waitAny(all)).isEqualTo(2);
            assertThat(all[2].isNull()).isTrue();

            world.sSend(null, 0, MPI.INT, 0, 3);
            world.sSend(null, 0, MPI.INT, 0, 1);
            world.sendRecv(null, 0, MPI.INT, 0, 9, null, 0, MPI.INT, 0, 9);
            assertThat(Request.waitSome(all)).containsExactly(1, 3);
            assertThat(Request.waitSome(all)).isNull();
            assertThat(Request.waitAny(all)).isEqualTo(MPI.UNDEFINED);
            assertThat(Request.testAllStatus(all)).extracting(Status::getSource).containsOnly(MPI.ANY_SOURCE);
        });
    }

    @ParameterizedTest
    @EnumSource
    void persistentRequestsSendWhatIsInTheBufferAtEachStart(Transport transport) {
        Ranks.run(4, transport, world -> {
            IntBuffer out = MPI.newIntBuffer(1).put(world.getRank()).flip().limit(0);
            IntBuffer in = MPI.newIntBuffer(1);
            Prequest[] both = {
                world.recvInit(in, 1, MPI.INT, (world.getRank() + 3) % 4, 0),
                world.sSendInit(out, 1, MPI.INT, (world.getRank() + 1) % 4, 0)
            };
            for (int step = 1; step <= 6; step++) {
                Prequest.startAll(both);
                fails(MPI.ERR_REQUEST, "still active", both[0]::start);
                Request.waitAll(both);
                assertThat(in.get(0)).isEqualTo(Math.floorMod(world.getRank() - step, 4));
                out.duplicate().clear().put(0, in.get(0));
            }
            assertThat(out.limit()).isZero();
            assertThat(both[0].isNull()).isFalse();
            both[0].free();
            assertThat(both[0].isNull()).isTrue();
        });
    }

    @ParameterizedTest
    @EnumSource
    void probesSeeAMessageAndAClaimHidesIt(Transport transport) {
        Ranks.run(2, transport, world -> {
            if (world.getRank() == 1) {
                world.send(new int[] {5}, 1, MPI.INT, 0, 7);
                world.send(new int[LARGE], LARGE, MPI.INT, 0, 7);
                return;
            }
            assertThat(world.probe(MPI.ANY_SOURCE, 7).getCount(MPI.DOUBLE)).isEqualTo(MPI.UNDEFINED);
            Message first = new Message();
            Message second = new Message();
            assertThat(first.imProbe(1, MPI.ANY_TAG, world).getTag()).isEqualTo(7);
            assertThat(second.mProbe(1, 7, world).getCount(MPI.INT)).isEqualTo(LARGE);
            assertThat(world.iProbe(MPI.ANY_SOURCE, MPI.ANY_TAG)).isNull();
            int[] buffer = new int[LARGE];
            second.imRecv(IntBuffer.wrap(buffer), LARGE, MPI.INT).waitFor();
            first.mRecv(buffer, 1, MPI.INT);
            assertThat(buffer[0]).isEqualTo(5);
            assertThat(first.isNull()).isTrue();
            first.mProbe(MPI.PROC_NULL, 0, world);
            assertThat(first.isNoProc()).isTrue();
            assertThat(first.mRecv(buffer, 1, MPI.INT).getSource()).isEqualTo(MPI.PROC_NULL);
        });
    }

    @ParameterizedTest
    @EnumSource
    void cancelNeedsNoCallFromTheOtherRank(Transport transport) {
        Ranks ranks = new Ranks(2, transport);
        ranks.run(world -> {
            world.barrier();
            if (world.getRank() == 0) {
                Request synchronous = world.isSend(null, 0, MPI.INT, 1, 0);
                assertThat(synchronous.test()).isFalse();
                for (Request request : List.of(synchronous, world.iRecv(null, 0, MPI.INT, 1, 0))) {
                    request.cancel();
                    assertThat(request.waitStatus().isCancelled()).isTrue();
                }
            }
            ranks.meet();
            assertThat(world.iProbe(MPI.ANY_SOURCE, MPI.ANY_TAG)).isNull();
        });
    }

    @ParameterizedTest
    @EnumSource
    void unreceivedMessagesAreBoundedAndTheCreditComesBack(Transport transport) {
        Ranks.run(2, transport, world -> {
            int count = 2400;
            ByteBuffer data = ByteBuffer.allocate(16 << 10);
            if (world.getRank() == 0) {
                Request[] sends = new Request[count];
                Arrays.setAll(sends, i -> world.iSend(data, data.capacity(), MPI.BYTE, 1, 0));
                world.barrier();
                assertThat(Stream.of(sends).filter(Request::test).count() * data.capacity())
                        .isBetween(1L << 20, 32L << 20);
                world.barrier();
                Request.waitAll(sends);
                world.barrier();
                world.send(data, data.capacity(), MPI.BYTE, 1, 1);
            } else {
                world.barrier();
                world.barrier();
                for (int i = 0; i < count; i++) {
                    world.recv(data, data.capacity(), MPI.BYTE, 0, 0);
                }
                world.barrier();
            }
            world.barrier();
        });
    }

    @ParameterizedTest
    @EnumSource
    void manyThreadsShareARankAndAnInterruptHarmsNone(Transport transport) {
        new Ranks(3, transport).multithreaded().run(world -> {
            ExecutorService threads = Executors.newCachedThreadPool();
            List<Future<?>> results = new ArrayList<>();
            for (int thread = 0; thread < 4; thread++) {
                Intracomm own = world.dup();
                int tag = thread;
                results.add(threads.submit(() -> {
                    Thread.currentThread().interrupt();
                    for (int round = 0; round < 60; round++) {
                        int[] data = new int[round % 10 == 0 ? 50_000 : 1];
                        data[0] = round * tag;
                        world.sendRecvReplace(
                                data, data.length, MPI.INT, (own.getRank() + 1) % 3, tag, MPI.ANY_SOURCE, tag);
                        own.dup().allReduce(data, 1, MPI.INT, MPI.SUM);
                        assertThat(data[0]).isEqualTo(3 * round * tag);
                    }
                    assertThat(Thread.interrupted()).isTrue();
                }));
            }
            for (Future<?> result : results) {
                result.get();
            }
            threads.shutdown();
        });
    }

    @Test
    void aLongWaitShowsInTheThreadsName() {
        Ranks.run(2, Transport.SHARED_MEMORY, world -> {
            String name = Thread.currentThread().getName();
            if (world.getRank() == 0) {
                world.recv(null, 0, MPI.INT, 1, 42);
            } else {
                await().atMost(Duration.ofSeconds(60))
                        .until(() -> Thread.getAllStackTraces()
                                .keySet()
                                .toString()
                                .contains("[waits for a message from rank 1 with tag 42 on MPI_COMM_WORLD]"));
                world.send(null, 0, MPI.INT, 0, 42);
            }
            assertThat(Thread.currentThread().getName()).isEqualTo(name);
        });
    }

    private static Request receive(Comm world, int tag) {
        return world.iRecv(null, 0, MPI.INT, 0, tag);
    }

    private static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        new SplittableRandom(length).nextBytes(bytes);
        return bytes;
    }
}
