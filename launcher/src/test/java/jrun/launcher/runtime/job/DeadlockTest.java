package jrun.launcher.runtime.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jrun.protocol.MpiWait;
import jrun.protocol.RankStatus;
import jrun.protocol.RankStatus.State;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeadlockTest {
    @Test
    void aCycleAndThoseWhoWaitForItAreNamed() {
        JobView view = view(
                waits(0, List.of(1)),
                waits(1, List.of(0)),
                waits(2, List.of(1)),
                waits(3, List.of(1)),
                in(4, State.RUNNING));

        assertThat(Deadlock.describe(view)).isEqualTo("""
                deadlock: no message can end these waits:
                  ranks 0,2-3 wait for [1]
                  rank 1 waits for [0]""");
    }

    @Test
    void aWaitForAnyRankEndsIfOneOfThemMayStillSend() {
        RankStatus any = waits(0, List.of(0, 1, 2));

        assertThat(Deadlock.ranksIn(view(any, waits(1, List.of(0)), in(2, State.RUNNING))))
                .isEmpty();
        assertThat(Deadlock.ranksIn(view(any, waits(1, List.of(0)), waits(2, List.of()))))
                .isEmpty();
        assertThat(Deadlock.ranksIn(view(any, waits(1, List.of(0))))).isEmpty();
        assertThat(Deadlock.ranksIn(view(any, waits(1, List.of(0)), in(2, State.EXITED))))
                .containsExactly(0, 1);
    }

    @ParameterizedTest
    @CsvSource({"5, 3, true", "4, 3, false", "5, 2, false", "5, 4, false"})
    void aFrameUnderWayInEitherDirectionMayEndTheWaits(int received, int sent, boolean isDeadlock) {
        JobView view = view(
                waits(0, List.of(1), new MpiWait.Traffic(1, 5, 3)),
                waits(1, List.of(0), new MpiWait.Traffic(0, sent, received)));

        assertThat(Deadlock.ranksIn(view)).hasSize(isDeadlock ? 2 : 0);
    }

    private static RankStatus waits(int rank, List<Integer> awaited, MpiWait.Traffic... traffic) {
        return new RankStatus(
                rank,
                State.RUNNING,
                1,
                0,
                0,
                Optional.of(new MpiWait(awaited.toString(), false, awaited, List.of(traffic))));
    }

    private static RankStatus in(int rank, State state) {
        return new RankStatus(rank, state, 1, 0, 0, Optional.empty());
    }

    private static JobView view(RankStatus... ranks) {
        return new JobView(
                Arrays.stream(ranks).map(rank -> new JobView.Rank("n1", rank)).toList(),
                List.of(),
                List.of(),
                Map.of());
    }
}
