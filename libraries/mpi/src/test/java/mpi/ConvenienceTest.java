package mpi;

import static mpi.Ranks.fails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.Serializable;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import mpi.Ranks.Transport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What spares a program work, and what Open MPI's bindings let pass. */
class ConvenienceTest {
    private record Point(int x, String label) implements Serializable {}

    @ParameterizedTest
    @EnumSource
    void objectsAndArraysOfUnknownLengthTravelInOneCall(Transport transport) {
        Ranks.run(3, transport, world -> {
            int rank = world.getRank();
            Request sent = world.iSendObject(new double[rank * 100_000], (rank + 1) % 3, 4);
            assertThat(world.recvObject(double[].class, MPI.ANY_SOURCE, 4)).hasSize((rank + 2) % 3 * 100_000);
            sent.waitFor();
            assertThat(world.bcastObject(rank == 1 ? new Point(1, "a") : null, 1))
                    .isEqualTo(new Point(1, "a"));
            assertThat(world.gatherObjects("x".repeat(rank), 2))
                    .isEqualTo(rank == 2 ? List.of("", "x", "xx") : List.of());
            assertThat(world.scatterObjects(rank == 0 ? Arrays.asList("a", null, "c") : null, 0))
                    .isEqualTo(Arrays.asList("a", null, "c").get(rank));

            world.sendObject("text", rank, 5);
            Message message = new Message();
            assertThat(message.mProbe(MPI.ANY_SOURCE, 5, world).getSource()).isEqualTo(rank);
            fails(MPI.ERR_TYPE, "has sent a java.lang.String, not a int[]", () -> message.mRecvObject(int[].class));
            fails(MPI.ERR_ARG, "must be serializable", () -> world.sendObject(new Object(), 0, 0));
            world.send(new int[] {1}, 1, MPI.INT, rank, 6);
            fails(MPI.ERR_ARG, "4 bytes of other data", () -> world.recvObject(String.class, rank, 6));
        });
    }

    @Test
    void aNegativeStrideReachesIntoTheFrontOfASlicedBuffer() {
        Ranks.run(1, Transport.SHARED_MEMORY, world -> {
            Datatype backwards = Datatype.createVector(3, 1, -2, MPI.INT);
            backwards.commit();
            int[] values = {0, 1, 2, 3, 4, 5};
            for (IntBuffer whole :
                    List.of(IntBuffer.wrap(values), MPI.newIntBuffer(6).put(values))) {
                int[] got = new int[3];
                world.sendRecv(MPI.slice(MPI.slice(whole, 2), 3), 1, backwards, 0, 0, got, 3, MPI.INT, 0, 0);
                assertThat(got).containsExactly(5, 3, 1);
                fails(MPI.ERR_BUFFER, "lie in bytes -4", () -> world.send(MPI.slice(whole, 3), 1, backwards, 0, 0));
            }
        });
    }

    @Test
    void aBufferThatHasBeenSlicedAndSentIsNotKept() {
        Ranks.run(1, Transport.SHARED_MEMORY, world -> {
            ByteBuffer whole = MPI.newByteBuffer(100);
            WeakReference<ByteBuffer> watch = new WeakReference<>(whole);
            world.send(MPI.slice(whole, 90), 1, MPI.BYTE, MPI.PROC_NULL, 0);
            whole = null;
            await().until(() -> {
                System.gc();
                return watch.refersTo(null);
            });
        });
    }

    @Test
    void whatOpenMpiLetsPassPasses() {
        Ranks.run(2, Transport.SHARED_MEMORY, world -> {
            int[] got = new int[2];
            int[] ones = {1, 1};
            int[] places = {0, 4};
            Datatype[] types = {MPI.INT, MPI.INT};
            world.allToAllw(new int[] {world.getRank(), 5}, ones, places, types, got, ones, places, types);
            assertThat(got).isEqualTo(world.getRank() == 0 ? new int[] {0, 1} : new int[] {5, 5});

            world.bSend(ones, 2, MPI.INT, 1 - world.getRank(), 0);
            assertThat(world.recv(got, 2, MPI.INT, MPI.ANY_SOURCE, 0).getCount(MPI.INT))
                    .isEqualTo(2);
            fails(MPI.ERR_BUFFER, "Attach a larger buffer", () -> world.bSend(new int[9999], 9999, MPI.INT, 0, 0));

            int key = Comm.createKeyval();
            world.setAttr(key, "kept");
            Comm.freeKeyval(key);
            assertThat(world.getAttr(key)).isEqualTo("kept");
            world.deleteAttr(key);
            fails(MPI.ERR_KEYVAL, "freed", () -> world.getAttr(key));
        });
    }

    @Test
    void aLongSendArrivesWhileItsSenderMakesNoCallAndNeedsNoTickOfTheConnector() {
        Ranks ranks = new Ranks(2, Transport.SHARED_MEMORY);
        ranks.run(world -> {
            byte[] data = new byte[1 << 20];
            // At one ring's worth in each tick, this would take far longer than the deadline of the job.
            for (int i = 0; i < 1500; i++) {
                Request request =
                        world.getRank() == 0 ? world.iSend(data, data.length, MPI.BYTE, 1, 0) : MPI.REQUEST_NULL;
                if (world.getRank() == 1) {
                    assertThat(world.recv(data, data.length, MPI.BYTE, 0, 0).getCount(MPI.BYTE))
                            .isEqualTo(data.length);
                }
                ranks.meet();
                request.waitFor();
            }
        });
    }
}
