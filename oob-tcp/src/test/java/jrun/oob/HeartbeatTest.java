package jrun.oob;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import jrun.oob.Heartbeat.Verdict;
import org.junit.jupiter.api.Test;

class HeartbeatTest {
    private final Heartbeat heartbeat = new Heartbeat(Duration.ofSeconds(30));

    private List<Verdict> tick(int count, boolean reading) {
        List<Verdict> verdicts = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            verdicts.add(heartbeat.onTick(reading));
            if (verdicts.get(i) == Verdict.SEND_HEARTBEAT) {
                heartbeat.onSent();
            }
        }
        return verdicts;
    }

    @Test
    void thirtySecondsHoldSixHeartbeatsAndAnyByteRestartsThem() {
        assertThat(Heartbeat.tick(Duration.ofSeconds(30))).isEqualTo(Duration.ofSeconds(1));
        assertThat(tick(30, true)).filteredOn(Verdict.SEND_HEARTBEAT::equals).hasSize(6);
        heartbeat.onHeard();
        assertThat(tick(31, true).indexOf(Verdict.PEER_SILENT)).isEqualTo(30);
    }

    @Test
    void aPausedPeerIsLeftAloneUnlessItsResumeMayBeUnread() {
        heartbeat.setPeerPaused(true);
        assertThat(tick(100, true)).containsOnly(Verdict.NOTHING);
        assertThat(tick(100, false)).containsOnly(Verdict.NOTHING, Verdict.SEND_HEARTBEAT);
    }

    @Test
    void aPausedProcessBlamesNobody() {
        heartbeat.setSelfPaused(true);
        assertThat(tick(100, true)).doesNotContain(Verdict.PEER_SILENT);
        heartbeat.setSelfPaused(false);
        assertThat(tick(31, true).indexOf(Verdict.PEER_SILENT)).isEqualTo(30);
    }
}
