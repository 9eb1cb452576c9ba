package jrun.oob;

import static jrun.oob.Endpoint.LONG;
import static jrun.oob.Endpoint.next;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import jrun.net.Attempt;
import jrun.net.Attempt.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** These tests mostly wait, so they do it together. */
@Execution(ExecutionMode.CONCURRENT)
class TimeoutsTest extends NetworkFixture {
    private static final Duration BRIEF = Duration.ofMillis(500);

    /** Lets twice the time to fall silent pass, as other networks count it. */
    private void outlastTheBriefTimeout() throws Exception {
        next(rawPair(BRIEF).real().silences);
        next(rawPair(BRIEF).real().silences);
    }

    @Test
    void closeGivesUpOnAPeerThatNeverAnswers() throws Exception {
        RawPair pair = rawPair(LONG);
        pair.real().use(Connection::close);
        assertThat(pair.raw().nextHeader()).isEqualTo(Frame.GOODBYE.header(0));
        assertThat(pair.raw().awaitHangUp()).isZero();
        assertThat(pair.real().losses).isEmpty();
    }

    @Test
    void aSilentPeerGetsHeartbeatsAndIsReportedUntilItIsHeard() throws Exception {
        RawPair pair = rawPair(BRIEF);
        assertThat(pair.raw().read(4).getInt()).isEqualTo(Frame.HEARTBEAT.header(0));
        assertThat(next(pair.real().silences)).isTrue();
        pair.raw().writeHeader(Frame.HEARTBEAT, 0);
        assertThat(next(pair.real().silences)).isFalse();
    }

    @Test
    void aResetDoesNotEndASilence() throws Exception {
        RawPair pair = rawPair(BRIEF);
        assertThat(next(pair.real().silences)).isTrue();

        pair.raw().socket().setSoLinger(true, 0);
        pair.raw().close();

        next(pair.real().endings);
        assertThat(pair.real().silences).isEmpty();
    }

    @Test
    void aPausedPeerMayBeSilentUntilItResumes() throws Exception {
        RawPair pair = rawPair(BRIEF);
        pair.raw().writeHeader(Frame.PAUSE, 0);
        assertThat(next(pair.real().pauses)).isTrue();
        pair.real().use(link -> pair.real().silences.clear());
        outlastTheBriefTimeout();
        assertThat(pair.real().silences).isEmpty();
        pair.raw().writeHeader(Frame.RESUME, 0);
        assertThat(next(pair.real().silences)).isTrue();
    }

    @Test
    void aBusyOwnerHoldsThePeerBackWithoutBlamingIt() throws Exception {
        RawPair pair = rawPair(BRIEF);
        CompletableFuture<Void> busy = new CompletableFuture<>();
        CountDownLatch blocked = new CountDownLatch(1);
        new Thread(() -> pair.real().use(link -> {
                    blocked.countDown();
                    busy.join();
                }))
                .start();
        blocked.await();
        int count = 512;
        Thread writer = new Thread(() -> {
            ByteBuffer frame = ByteBuffer.allocate(Frame.HEADER_BYTES + Frame.MAX_PAYLOAD_BYTES)
                    .putInt(0, Frame.MESSAGE.header(Frame.MAX_PAYLOAD_BYTES));
            try {
                for (int i = 0; i < count; i++) {
                    pair.raw().write(frame);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        writer.start();
        outlastTheBriefTimeout();
        boolean heldBack = writer.isAlive();
        busy.complete(null);
        assertThat(heldBack).isTrue();
        for (int i = 0; i < count; i++) {
            assertThat(next(pair.real().messages)).hasSize(Frame.MAX_PAYLOAD_BYTES);
        }
    }

    @Test
    void aSilentAddressEndsAtTheDialsDeadline() throws Exception {
        Endpoint dialer = endpoint(Endpoint.config(1, Duration.ofMillis(500), Duration.ofSeconds(1), LONG));
        dialer.dial(0, addressOf(server()));
        assertThat(next(dialer.failedDials)).map(Attempt::outcome).containsExactly(Outcome.SILENT);
    }

    @Test
    void anIdleCallerHasADeadline() throws Exception {
        Duration brief = Duration.ofMillis(300);
        assertThat(connect(endpoint(Endpoint.config(0, brief, brief, brief)).listen())
                        .awaitHangUp())
                .isZero();
    }
}
