package jrun.oob;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HeartbeatTest {
    private final Heartbeat dialer = new Heartbeat(true);
    private final Heartbeat listener = new Heartbeat(false);

    /** Returns how many heartbeats are sent. */
    private static long tick(Heartbeat end, int count, boolean reading) {
        return IntStream.range(0, count).filter(any -> end.onTick(reading)).count();
    }

    @Test
    void aPeerIsSilentOnceItHasMissedThreeTicksAndAnyByteEndsThat() {
        tick(dialer, 3, true);
        assertThat(dialer.isPeerSilent()).isFalse();
        tick(dialer, 1, true);
        assertThat(dialer.isPeerSilent()).isTrue();

        dialer.onHeard();
        assertThat(dialer.isPeerSilent()).isFalse();
    }

    @Test
    void onlyTheDialerGoesOnBeatingForASilentPeer() {
        assertThat(tick(dialer, 100, true)).isEqualTo(100);
        assertThat(tick(listener, 100, true)).isEqualTo(LinkTiming.SILENT_TICKS);
    }

    @Test
    void aPausedPeerIsLeftAloneUnlessItsResumeMayBeUnread() {
        dialer.setPeerPaused(true);

        assertThat(tick(dialer, 100, true)).isZero();
        assertThat(tick(dialer, 100, false)).isEqualTo(100);
        assertThat(dialer.isPeerSilent()).isFalse();
    }

    @Test
    void aProcessThatIsPausedOrNotReadingBlamesNobody() {
        listener.setSelfPaused(true);
        tick(listener, 100, true);
        tick(dialer, 100, false);

        assertThat(listener.isPeerSilent()).isFalse();
        assertThat(dialer.isPeerSilent()).isFalse();
    }
}
