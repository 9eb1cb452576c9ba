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

    /** Lets twice the brief time-out pass, as another network counts it. */
    private void outlastTheBriefTimeout() throws Exception {
        next(rawPair(BRIEF.multipliedBy(3)).real().losses);
    }

    @Test
    void closeGivesUpOnAPeerThatNeverAnswers() throws Exception {
        RawPair pair = rawPair(LONG);
        pair.real().use(Link::close);
        assertThat(pair.raw().read(4).getInt()).isEqualTo(Frame.GOODBYE.header(0));
        assertThat(pair.raw().awaitHangUp()).isZero();
        assertThat(pair.real().losses).isEmpty();
    }

    @Test
    void aSilentPeerGetsHeartbeatsAndIsLost() throws Exception {
        RawPair pair = rawPair(BRIEF);
        assertThat(pair.raw().read(4).getInt()).isEqualTo(Frame.HEARTBEAT.header(0));
        assertThat(next(pair.real().losses)).isEqualTo("nothing was heard from it for 500ms (--heartbeat-timeout)");
    }

    @Test
    void aPausedPeerMayBeSilentUntilItResumes() throws Exception {
        RawPair pair = rawPair(BRIEF);
        pair.raw().writeHeader(Frame.PAUSE, 0);
        outlastTheBriefTimeout();
        assertThat(pair.real().losses).isEmpty();
        pair.raw().writeHeader(Frame.RESUME, 0);
        assertThat(next(pair.real().losses)).startsWith("nothing was heard");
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
