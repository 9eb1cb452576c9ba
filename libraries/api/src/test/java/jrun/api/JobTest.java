package jrun.api;

import static java.util.concurrent.CompletableFuture.runAsync;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import jrun.api.internal.MpiState;
import jrun.api.wire.ToDaemon;
import jrun.api.wire.Wire;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class JobTest {
    private static final int MIB = 1 << 20;
    private static final InboxLimits SMALL = new InboxLimits(MIB, Long.MAX_VALUE);

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private TestDaemon daemon;

    @BeforeEach
    void startDaemon(@TempDir Path directory) throws IOException {
        daemon = new TestDaemon(directory, 3);
    }

    @AfterEach
    void stopDaemon() throws IOException {
        daemon.close();
        threads.shutdownNow();
    }

    @Test
    void ranksWireUp() {
        List<Job> jobs = List.of(join(0), join(1), join(2));
        byte[] largest = bytes(Wire.MAX_VALUE_BYTES);
        jobs.get(2).put("é".repeat(512), largest);
        // Two threads in each rank make two fences.
        jobs.stream()
                .flatMap(job -> List.of(runAsync(job::fence, threads), runAsync(job::fence, threads)).stream())
                .toList()
                .forEach(CompletableFuture::join);

        Job job = jobs.get(1);
        assertThat(job.get(2, "é".repeat(512)).orElseThrow()).isEqualTo(largest);
        assertThat(job.get(2, "other")).isEmpty();
        assertThat(List.of(job.rank(), job.size(), job.localRank(), job.localSize()))
                .containsExactly(1, 3, 1, 2);
        assertThat(job.host(2)).isEqualTo("n1");
    }

    @Test
    void messagesOfAnySizeKeepTheirOrderThroughAFullMailbox() {
        int[] sizes = {0, 1, 65_535, 65_536, 65_537, 9 * MIB, 0, 131_072, 2 * MIB, 5};
        Job receiver = join(0);
        for (Job sender : List.of(receiver, join(1), join(2))) {
            threads.execute(() -> {
                for (int size : sizes) {
                    sender.send(0, 7, bytes(size));
                }
            });
        }
        int[] seen = new int[3];
        for (int i = 0; i < 3 * sizes.length; i++) {
            Job.Envelope envelope = receiver.receive(Job.ANY_SOURCE, 7);
            assertThat(envelope.payload()).isEqualTo(bytes(sizes[seen[envelope.source()]++]));
        }
        assertThat(receiver.receive(Job.ANY_SOURCE, 7, Duration.ofMillis(1))).isEmpty();
    }

    @Test
    void whatARankSentOutlivesItAndThenItsAbsenceIsNamed() {
        try (Job sender = join(1)) {
            sender.send(0, 1, bytes(1));
            sender.send(0, 2, bytes(2 * MIB));
        }
        Job job = join(0);
        fails(() -> job.receive(1, 3), "from rank 1: it has left");
        assertThat(job.receive(1, 2).payload()).isEqualTo(bytes(2 * MIB));
        assertThat(job.receive(1, 1).tag()).isEqualTo(1);
        fails(() -> job.send(1, 0, bytes(0)), "to rank 1: it has left");
        fails(job::fence, "left: [1]");
        join(2).close();
        fails(() -> job.receive(Job.ANY_SOURCE, 0), "every rank but 0 has left");
    }

    @Test
    void aRankThatFinalizesIsToldFromOneThatJustLeavesEvenIfItIsInterrupted() {
        Job job = join(0);
        try (Job orderly = join(1)) {
            Thread.currentThread().interrupt();
            orderly.open().announce(/* hasFinalized= */ true);
            assertThat(Thread.interrupted()).isTrue();
        }
        join(2).close();
        fails(() -> job.receive(Job.ANY_SOURCE, 0), "every rank but 0 has left");

        MpiState state = new SessionForMpi(job.open());
        assertThat(List.of(state.hasFinalized(1), state.hasFinalized(2))).containsExactly(true, false);
        assertThat(state.failedRanks().stream()).containsExactly(2);
    }

    @Test
    void aTargetThatLeavesGivesBackItsShareOfTheWindow() {
        Job sender = join(0);
        Job leaver = join(1);
        Future<?> stuck = threads.submit(() -> fails(() -> sender.send(1, 0, bytes(20 * MIB)), "rank 1: it has left"));
        awaitThread("waits for room to send to rank 1 with tag 0");
        assertThat(daemon.relayedBytes.get()).isLessThanOrEqualTo(Wire.window(3));
        leaver.close();
        assertThat(stuck).succeedsWithin(Duration.ofSeconds(30));

        sender.send(2, 0, bytes(3 * MIB));
        assertThat(join(2).receive(0, 0).payload()).hasSize(3 * MIB);
    }

    @Test
    void aFloodOfEmptyMessagesEndsInAnErrorThatNamesTheLimit() {
        Job receiver = new Job(new Membership(daemon.environment(0), new InboxLimits(MIB, 200_000_000)));
        Job sender = join(1);
        threads.submit(() -> {
            while (true) {
                sender.send(0, 0, bytes(0));
            }
        });
        fails(() -> receiver.receive(1, 1), "limit of 1 MiB");
        assertThat(receiver.receive(1, 0).payload()).isEmpty();
    }

    @Test
    void anInterruptFailsOneCallAndLeavesNoHalfMessage() {
        Job sender = join(0);
        Job receiver = join(1);
        Thread.currentThread().interrupt();
        fails(() -> sender.send(1, 0, bytes(20 * MIB)), "interrupted");
        fails(() -> sender.receive(1, 0), "interrupted");
        assertThat(Thread.interrupted()).isTrue();

        threads.execute(() -> sender.send(1, 0, bytes(MIB)));
        assertThat(receiver.receive(0, 0).payload()).isEqualTo(bytes(MIB));
    }

    @Test
    void losingTheDaemonFailsWaitingAndLaterCalls() throws IOException {
        Job job = join(0);
        Future<?> waiting = threads.submit(() -> fails(job::fence, "lost jrun's daemon"));
        daemon.close();
        assertThat(waiting).succeedsWithin(Duration.ofSeconds(30));
        fails(() -> job.put("key", bytes(1)), "lost jrun's daemon");
        fails(() -> job.send(0, 0, bytes(1)), "lost jrun's daemon");
        fails(() -> join(1), "cannot reach jrun's daemon");
    }

    @Test
    void theRankLeavesWithItsLastHandleAndForGood() {
        Membership membership = new Membership(daemon.environment(0), SMALL);
        Job first = new Job(membership);
        Job second = new Job(membership);
        first.close();
        first.close();
        fails(first::fence, "closed");
        assertThat(second.host(0)).isEqualTo("n0");
        second.close();
        fails(() -> new Job(membership), "cannot join again");
        fails(() -> join(3), "no such rank");
    }

    @Test
    void badArgumentsAreRefused() {
        Job job = join(0);
        fails(() -> job.send(3, 0, bytes(0)), "no rank 3");
        fails(() -> job.receive(-2, 0), "no rank -2");
        fails(() -> job.send(0, -1, bytes(0)), "tag");
        fails(() -> job.put("é".repeat(513), bytes(0)), "limit is 1024");
        fails(() -> job.put("\uD800", bytes(0)), "Unicode");
        fails(() -> job.put("key", new byte[Wire.MAX_VALUE_BYTES + 1]), "limit is 4194304");
    }

    @Test
    void aProcessThatNeverClosesStillEndsAndItsHookCanSend() throws Exception {
        Process process = startRank("hook");
        assertThat(join(0).receive(1, 0).payload()).hasSize(8 * MIB);
        assertThat(process.waitFor()).isZero();
    }

    @Test
    void abortTellsTheDaemonAndNeverReturns() throws Exception {
        Process process = startRank("abort");
        assertThat(daemon.abort.get()).isEqualTo(new ToDaemon.Abort(7, "why"));
        daemon.close();
        assertThat(process.waitFor()).isEqualTo(7);
    }

    /** The rank of the tests that need a process. */
    static final class Rank {
        private Rank() {}

        public static void main(String[] args) {
            Job job = Job.join();
            if (args[0].equals("abort")) {
                job.abort(7, "why");
            }
            Runtime.getRuntime().addShutdownHook(new Thread(() -> job.send(0, 0, new byte[8 << 20])));
        }
    }

    private Process startRank(String mode) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> command = new ArrayList<>(List.of(java, "-cp", System.getProperty("java.class.path")));
        command.addAll(List.of(Rank.class.getName(), mode));
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().putAll(daemon.environment(1));
        return builder.start();
    }

    private Job join(int rank) {
        Map<String, String> environment = daemon.environment(rank);
        return new Job(new Membership(environment, SMALL));
    }

    private static void awaitThread(String words) {
        await().atMost(Duration.ofSeconds(30))
                .until(() -> Thread.getAllStackTraces().keySet().stream()
                        .anyMatch(t -> t.getName().contains(words)));
    }

    private static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }

    static void fails(ThrowingCallable call, String words) {
        assertThatExceptionOfType(JobException.class).isThrownBy(call).withMessageContaining(words);
    }
}
