package mpi;

import static mpi.Ranks.fails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.net.InetAddress;
import java.net.Socket;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mpi.Ranks.Transport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** How links are made, and how they end. */
class ConnectionsTest {
    @ParameterizedTest
    @EnumSource
    void ranksThatAllDialAtOnceAgreeOnTheirLinks(Transport transport) {
        for (int round = 0; round < 10; round++) {
            Ranks.run(5, transport, world -> {
                int[] ranks = new int[5];
                int[] ones = {1, 1, 1, 1, 1};
                world.allToAllv(
                        new int[] {world.getRank()},
                        ones,
                        new int[5],
                        MPI.INT,
                        ranks,
                        ones,
                        new int[] {0, 1, 2, 3, 4},
                        MPI.INT);
                assertThat(ranks).containsExactly(0, 1, 2, 3, 4);
            });
        }
    }

    @Test
    void aRingMapsOneFileForEachPairOfNeighbours() {
        Ranks ranks = new Ranks(8, Transport.SHARED_MEMORY);
        ranks.run(world -> {
            world.sendRecvReplace(new int[1], 1, MPI.INT, (world.getRank() + 1) % 8, 0, (world.getRank() + 7) % 8, 0);
            ranks.meet();
            assertThat(Files.readAllLines(Path.of("/proc/self/maps")))
                    .filteredOn(line -> line.contains(ranks.directory().toString()))
                    .hasSize(2 * 8)
                    .allMatch(line -> line.endsWith("(deleted)"));
            ranks.meet();
        });
    }

    @Test
    void anUnusableDirectoryFallsBackToTcp() {
        new Ranks(3, Transport.SHARED_MEMORY)
                .with("JRUN_SHM_DIR", "/dev/null/none")
                .run(world -> {
                    int[] sum = {1};
                    world.allReduce(sum, 1, MPI.INT, MPI.SUM);
                    assertThat(sum[0]).isEqualTo(3);
                });
    }

    @ParameterizedTest
    @EnumSource
    void whatWasSentOutlivesItsSenderAndThenItsAbsenceIsNamed(Transport transport) {
        Ranks ranks = new Ranks(3, transport);
        ranks.run(world -> {
            if (world.getRank() != 0) {
                for (int i = 0; i < 2000 && world.getRank() == 1; i++) {
                    world.send(new int[] {i}, 1, MPI.INT, 0, 0);
                }
                Ranks.finish(world);
                fails(MPI.ERR_OTHER, "Finalize has been called", world::getRank);
                ranks.meet();
                return;
            }
            ranks.meet();
            int[] buffer = new int[100_000];
            for (int i = 0; i < 2000; i++) {
                world.recv(buffer, 1, MPI.INT, 1, 0);
                assertThat(buffer[0]).isEqualTo(i);
            }
            // Rank 1 had a link, and rank 2 never did.
            for (int gone : new int[] {1, 2}) {
                fails(
                        MPI.ERR_OTHER,
                        "from rank " + gone + " with tag 0",
                        () -> world.recv(buffer, 1, MPI.INT, gone, 0));
                world.send(buffer, 1, MPI.INT, gone, 0);
                fails(MPI.ERR_OTHER, "has called Finalize", () -> world.send(buffer, buffer.length, MPI.INT, gone, 0));
            }
            fails(MPI.ERR_OTHER, "all the other ranks", () -> world.probe(MPI.ANY_SOURCE, 0));
            fails(MPI.ERR_OTHER, "in a collective", world::barrier);
            fails(MPI.ERR_OTHER, "in a collective", world.iBarrier()::waitFor);
            Request[] unwanted = {world.iRecv(null, 0, MPI.INT, 1, 0), world.iRecv(null, 0, MPI.INT, 2, 0)};
            assertThat(Request.testAny(unwanted)).isEqualTo(MPI.UNDEFINED);
            fails(MPI.ERR_OTHER, "has called Finalize", () -> Request.waitAny(unwanted));
        });
    }

    @ParameterizedTest
    @EnumSource
    void everyKindOfWaitNoticesARankThatDiedBeforeItHadALink(Wait wait) {
        Ranks ranks = new Ranks(3, Transport.SHARED_MEMORY).multithreaded();
        ranks.run(world -> {
            int rank = world.getRank();
            if (rank == 2) {
                ranks.die(world);
            }
            ranks.meet();
            if (rank == 0) {
                fails(MPI.ERR_OTHER, "rank 2 ended without calling Finalize", () -> wait.call.accept(world));
            }
            ranks.meet();
        });
    }

    @Test
    void pollingARankThatHasFinalizedFailsOnlyInACollectiveWhichCannotBeCancelled() {
        Ranks ranks = new Ranks(2, Transport.SHARED_MEMORY);
        ranks.run(world -> {
            int rank = world.getRank();
            if (rank == 1) {
                Ranks.finish(world);
            }
            ranks.meet();
            if (rank == 0) {
                assertThat(world.iProbe(1, 0)).isNull();
                assertThat(world.iRecv(null, 0, MPI.INT, 1, 0).test()).isFalse();
                Request broadcast = world.iBcast(IntBuffer.allocate(1), 1, MPI.INT, 1);
                fails(MPI.ERR_OTHER, "has called Finalize", () -> poll(broadcast::test));
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void finalizeDeliversBufferedAndFreedSendsAndDropsUnwantedOnes(Transport transport) {
        Ranks.run(2, transport, world -> {
            int count = 500_000;
            world.iSend(IntBuffer.allocate(count), count, MPI.INT, 1 - world.getRank(), 99);
            int[] data = new int[count];
            if (world.getRank() == 0) {
                data[count - 1] = 5;
                world.iSend(IntBuffer.wrap(data), count, MPI.INT, 1, 0).free();
                fails(MPI.ERR_BUFFER, "Attach a larger buffer", () -> world.bSend(data, count, MPI.INT, 1, 1));
                world.session().bufferedSends.attach("a buffer", 4L * count + MPI.BSEND_OVERHEAD);
                world.bSend(data, count, MPI.INT, 1, 1);
            } else {
                for (int tag : new int[] {1, 0}) {
                    data[count - 1] = 0;
                    world.recv(data, count, MPI.INT, 0, tag);
                    assertThat(data[count - 1]).isEqualTo(5);
                }
            }
        });
    }

    @Test
    void strangersOnThePortDoNoHarm() {
        Ranks ranks = new Ranks(2, Transport.TCP);
        ranks.run(world -> {
            List<Socket> strangers = new ArrayList<>();
            for (int i = 0; i < 300 && world.getRank() == 0; i++) {
                strangers.add(new Socket(
                        InetAddress.getLoopbackAddress(),
                        portOf(ranks.contacts().get(1))));
                strangers.get(i).getOutputStream().write(i % 50 == 0 ? new byte[64] : new byte[0]);
            }
            ranks.meet();
            int[] sum = {1};
            world.allReduce(sum, 1, MPI.INT, MPI.SUM);
            assertThat(sum[0]).isEqualTo(2);
            for (Socket stranger : strangers) {
                stranger.close();
            }
        });
    }

    @Test
    void aPortThatLeadsToAnotherRankIsAnErrorThatListsTheAttempt() {
        Ranks ranks = new Ranks(3, Transport.TCP);
        ranks.run(world -> {
            if (world.getRank() == 0) {
                ranks.contacts().put(1, ranks.contacts().get(2));
                String attempt = "127.0.0.1:" + portOf(ranks.contacts().get(2)) + " from 127.0.0.1: wrong peer";
                fails(MPI.ERR_OTHER, attempt, () -> world.send(null, 0, MPI.INT, 1, 0));
                fails(
                        MPI.ERR_OTHER,
                        "rank 0 on localhost cannot reach rank 1 on localhost",
                        () -> world.recv(null, 0, MPI.INT, MPI.ANY_SOURCE, 0));
            }
            ranks.meet();
        });
    }

    @Test
    void aMalformedParameterIsRefusedByName() {
        Ranks ranks = new Ranks(2, Transport.TCP).with("OMPI_MCA_btl_tcp_port_min_v4", "many");
        assertThatThrownBy(() -> ranks.run(world -> {})).hasMessageContaining("btl_tcp_port_min_v4 must be a number");
    }

    /** Ways to wait for rank 2. */
    enum Wait {
        TEST(world -> poll(world.iRecv(null, 0, MPI.INT, 2, 0)::test)),
        TEST_ANY(world -> {
            Request[] requests = {world.iRecv(null, 0, MPI.INT, 1, 0), world.iRecv(null, 0, MPI.INT, 2, 0)};
            poll(() -> Request.testAny(requests) != MPI.UNDEFINED);
        }),
        PROBE(world -> poll(() -> world.iProbe(2, 0) != null)),
        MATCHED_PROBE_OF_ANY(world -> poll(() -> new Message().imProbe(MPI.ANY_SOURCE, 0, world) != null)),
        RECEIVE(world -> world.recv(null, 0, MPI.INT, 2, 0)),
        RECEIVE_FROM_ANY(world -> world.recv(null, 0, MPI.INT, MPI.ANY_SOURCE, 0)),
        SHORT_SEND(world -> world.send(null, 0, MPI.INT, 2, 0));

        final Consumer<Intracomm> call;

        Wait(Consumer<Intracomm> call) {
            this.call = call;
        }
    }

    private static void poll(Callable<Boolean> done) {
        await().pollInSameThread()
                .pollInterval(Duration.ofMillis(1))
                .atMost(Duration.ofSeconds(30))
                .until(done);
    }

    private static int portOf(byte[] contact) {
        Matcher port = Pattern.compile("127.0.0.1:(\\d+)").matcher(new String(contact));
        assertThat(port.find()).isTrue();
        return Integer.parseInt(port.group(1));
    }
}
