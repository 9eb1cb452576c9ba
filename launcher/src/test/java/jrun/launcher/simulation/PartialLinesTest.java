package jrun.launcher.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import jrun.launcher.cli.UsageException;
import jrun.protocol.spec.Stream;
import org.junit.jupiter.api.Test;

/** When a line that has no end yet is sent on all the same. */
class PartialLinesTest {
    private static final int MIB = 1 << 20;

    @Test
    void aPromptShowsAfterItsSilenceAndALineWithShorterPausesStaysWhole() {
        Seeds.each(10, (seed, random) -> {
            List<Step> steps = new ArrayList<>(List.of(Step.unfinished(2), Step.work(Duration.ofMillis(110))));
            for (int i = 0; i < 10; i++) {
                steps.addAll(List.of(Step.unfinished(1), Step.work(Duration.ofMillis(90))));
            }
            steps.add(Step.print(Stream.STDOUT, 1, 1));

            assertThat(piecesOf(1, steps, seed)).containsExactly(2, 11);
        });
    }

    @Test
    void aLineWithoutEndGoesOutByTheMebibyte() {
        Seeds.each(
                3,
                (seed, random) -> assertThat(piecesOf(1, List.of(Step.unfinished(3 * MIB - 1)), seed))
                        .hasSize(3)
                        .satisfies(pieces -> assertThat(pieces.subList(0, 2))
                                .allMatch(size -> size >= MIB && size < MIB + Pipe.CAPACITY)));
    }

    @Test
    void aNodeHoldsOnlySoMuchInPartialLines() {
        List<Step> steps = new ArrayList<>(List.of(Step.unfinished(MIB - 1000)));
        for (int i = 0; i < 40; i++) {
            steps.addAll(List.of(Step.work(Duration.ofMillis(50)), Step.unfinished(1)));
        }
        steps.add(Step.print(Stream.STDOUT, 1, 1));

        Seeds.each(1, (seed, random) -> {
            assertThat(piecesOf(16, steps, seed)).as("within the budget").hasSize(16);
            assertThat(piecesOf(20, steps, seed)).as("past it").hasSizeGreaterThan(20);
        });
    }

    /** The sizes of the pieces that the terminal gets from so many ranks on one host. */
    private static List<Integer> piecesOf(int ranks, List<Step> steps, long seed) throws UsageException {
        Scenario scenario = Scenario.of(1, false, ranks, 1).running(rank -> steps);
        return new Simulation(scenario, seed).finish().terminal().pieceSizes();
    }
}
