package mpi;

import static mpi.Ranks.fails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import mpi.Ranks.Transport;
import mpi.Relays.Condition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** TCP links on a network that goes wrong, in clear and encrypted. */
class HealingTest {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void resetsAtAnyByteLoseRepeatAndReorderNothing(boolean encrypted) {
        for (int seed = 0; seed < (encrypted ? 1 : 8); seed++) {
            try (Relays relays = new Relays(seed)) {
                long messageSeed = seed;
                ranks(2, relays, encrypted).run(world -> swapMessages(world, messageSeed));
                assertThat(relays.resets()).as("seed " + seed).isPositive();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void collectivesMatchTheModelUnderResets(boolean encrypted) {
        try (Relays relays = new Relays(1)) {
            ranks(encrypted ? 3 : 6, relays, encrypted)
                    .run(world -> new CollectiveModel(world, 20_000, new Random(1)).checkAll());
            assertThat(relays.resets()).isPositive();
        }
    }

    @Test
    void finalizeDeliversItsLastMessagesUnderResets() {
        for (int seed = 0; seed < 20; seed++) {
            try (Relays relays = new Relays(seed)) {
                ranks(2, relays, false).run(world -> {
                    for (int i = 0; i < 20; i++) {
                        int[] message = new int[i == 19 ? 50_000 : 100];
                        if (world.getRank() == 0) {
                            Arrays.fill(message, i);
                            world.send(message, message.length, MPI.INT, 1, 0);
                        } else {
                            world.recv(message, message.length, MPI.INT, 0, 0);
                            assertThat(message[message.length - 1]).isEqualTo(i);
                        }
                    }
                });
            }
        }
    }

    @Test
    void aSenderKeepsABoundedAmountThroughAnOutageAndThenGoesOn() {
        try (Relays relays = new Relays()) {
            Ranks ranks = ranks(2, relays, false).with("JRUN_HEARTBEAT_MILLIS", "10000");
            ranks.run(world -> {
                world.barrier();
                ranks.meet();
                relays.become(Condition.DOWN);
                Request[] requests = new Request[300];
                for (int i = 0; i < requests.length; i++) {
                    ByteBuffer data = ByteBuffer.allocate(60_000);
                    requests[i] = world.getRank() == 0
                            ? world.iSend(data, 60_000, MPI.BYTE, 1, i)
                            : world.iRecv(data, 60_000, MPI.BYTE, 0, i);
                }
                await().until(() -> relays.turnedAway() > 3);
                assertThat(relays.lostBytes()).isBetween(1L, 5L << 20);
                ranks.meet();
                relays.become(Condition.WELL);
                Request.waitAll(requests);
            });
        }
    }

    @Test
    void aFirstMessageWaitsOutAnOutage() {
        try (Relays relays = new Relays()) {
            relays.become(Condition.DOWN);
            ranks(2, relays, false).run(world -> {
                Request barrier = world.iBarrier();
                await().until(() -> relays.turnedAway() > 3);
                relays.become(Condition.WELL);
                barrier.waitFor();
            });
        }
    }

    @Test
    void aPathThatStaysDeadFailsBothEndsByName() {
        failsAtBothEnds(Condition.DOWN, "nothing has arrived for 2 s");
    }

    @Test
    void aPathThatLosesLargePacketsNamesTheMtuAtBothEnds() {
        failsAtBothEnds(Condition.LOSING_LARGE_PACKETS, "new connections work, but large packets never arrive");
    }

    private static void failsAtBothEnds(Condition condition, String why) {
        try (Relays relays = new Relays()) {
            Ranks ranks = ranks(2, relays, false).with("JRUN_HEARTBEAT_MILLIS", "2000");
            ranks.run(world -> {
                int rank = world.getRank();
                world.barrier();
                ranks.meet();
                relays.become(condition);
                if (rank == 0) {
                    world.iSend(ByteBuffer.allocate(60_000), 60_000, MPI.BYTE, 1, 0);
                }
                fails(
                        MPI.ERR_OTHER,
                        "rank %d on n%d cannot reach rank %d on n%d: %s".formatted(rank, rank, 1 - rank, 1 - rank, why),
                        () -> world.recv(new byte[60_000], 60_000, MPI.BYTE, 1 - rank, 0));
                ranks.meet();
            });
        }
    }

    private static Ranks ranks(int size, Relays relays, boolean encrypted) {
        return new Ranks(size, Transport.TCP).apart(relays).with("JRUN_ENCRYPT", encrypted ? "1" : "");
    }

    /** Both ranks send the same messages at the same time, of every length up to a few frames. */
    private static void swapMessages(Intracomm world, long seed) {
        Random random = new Random(seed);
        int other = 1 - world.getRank();
        for (int i = 0; i < 100; i++) {
            byte[] sent = new byte[random.nextInt(1 << random.nextInt(21))];
            random.nextBytes(sent);
            byte[] received = new byte[sent.length];
            Status status = world.sendRecv(
                    sent, sent.length, MPI.BYTE, other, i, received, sent.length, MPI.BYTE, other, MPI.ANY_TAG);
            assertThat(status.getTag()).isEqualTo(i);
            assertThat(Arrays.mismatch(received, sent)).isEqualTo(-1);
        }
    }
}
