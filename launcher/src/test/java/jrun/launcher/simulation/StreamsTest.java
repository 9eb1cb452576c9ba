package jrun.launcher.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import jrun.launcher.runtime.job.Cause;
import jrun.protocol.spec.Stream;
import org.junit.jupiter.api.Test;

/** Output and input under pressure. The terminal checks every byte, and the launcher's backlog at every piece. */
class StreamsTest {
    private static final int MIB = 1 << 20;

    /** Some 20 MiB from each rank, which is more than the launcher may hold of a whole small job. */
    private static final List<Step> FLOOD = Collections.nCopies(40, Step.print(Stream.STDOUT, 100, 10_000));

    @Test
    void aSlowReaderSlowsTheRanksAndLosesNothing() {
        Seeds.each(3, (seed, random) -> {
            Scenario scenario = Scenario.of(2, random.nextBoolean(), 1, 1)
                    .withReaderPause(Duration.ofMinutes(2))
                    .running(rank -> FLOOD);
            Simulation run = new Simulation(scenario, seed).finish();

            assertThat(run.causes()).isEmpty();
            assertThat(run.terminal().peakBacklogBytes()).isBetween(2L * MIB, 6L * MIB);
        });
    }

    @Test
    void aFloodBehindASlowReaderDoesNotDelayTheStop() {
        Seeds.each(3, (seed, random) -> {
            Scenario scenario = Scenario.of(3, false, 1, 1)
                    .withReaderPause(Duration.ofMinutes(2))
                    .running(rank -> rank < 2 ? FLOOD : List.of(Step.work(Duration.ofSeconds(10)), Step.exit(7)));
            Simulation run = new Simulation(scenario, seed).finish();

            assertThat(run.messages()).containsExactly("rank 2 on n3 exited with status 7");
            assertThat(run.timeline().startOf(Stage.FINISHING)).isLessThan(Duration.ofSeconds(15));
            run.oracle().checkAllOutputWasShown();
        });
    }

    @Test
    void linesLongerThanAWindowTakeTurns() {
        Seeds.each(2, (seed, random) -> {
            Simulation run = new Simulation(longLines(Duration.ofSeconds(2)), seed).finish();

            assertThat(run.causes()).isEmpty();
        });
    }

    @Test
    void turnsHeldByLostDaemonsGoToOthers() {
        Seeds.each(2, (seed, random) -> {
            Simulation run = new Simulation(longLines(Duration.ofMillis(200)), seed).runUntil(Stage.RUNNING);
            run.after(
                    Duration.ofSeconds(1),
                    () -> run.cluster().nodes().subList(0, 3).forEach(Fault.HOST_CUT_OFF::strike));

            assertThat(run.finish().causes()).singleElement().isInstanceOf(Cause.DaemonLost.class);
        });
    }

    @Test
    void everyReaderGetsAllOfStdinThoughOthersEndEarly() {
        Seeds.each(20, (seed, random) -> {
            Scenario scenario = Scenario.any(random)
                    .with("--stdin", "all")
                    .withInput(random.nextInt(100_000))
                    .running(rank ->
                            List.of(rank % 3 == 0 ? Step.work(Duration.ofMillis(50L * rank)) : Step.readInput()));
            Simulation run = new Simulation(scenario, seed).finish();

            assertThat(run.causes()).isEmpty();
            for (int rank = 0; rank < scenario.size(); rank++) {
                assertThat(run.oracle().inputRead(rank)).isEqualTo(rank % 3 == 0 ? 0 : scenario.inputBytes());
            }
        });
    }

    @Test
    void endlessStdinThatNobodyReadsIsLeftAlone() {
        Seeds.each(20, (seed, random) -> {
            Scenario scenario = Scenario.any(random)
                    .withInput(Long.MAX_VALUE)
                    .running(rank -> List.of(Step.work(Duration.ofMinutes(1))));
            Simulation run = new Simulation(scenario, seed).finish();

            assertThat(run.causes()).isEmpty();
            assertThat(run.terminal().inputGiven()).isLessThanOrEqualTo(SimulatedTerminal.INPUT_PIECE_BYTES);
        });
    }

    /** So many daemons that a window is 128 KiB. */
    private static Scenario longLines(Duration readerPause) {
        return Scenario.of(256, false, 1, 4)
                .withReaderPause(readerPause)
                .running(rank -> List.of(Step.print(Stream.STDOUT, 1, MIB / 2), Step.work(Duration.ofSeconds(5))));
    }
}
