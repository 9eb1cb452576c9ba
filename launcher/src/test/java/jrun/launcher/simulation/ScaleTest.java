package jrun.launcher.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import jrun.protocol.Messenger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The largest pool, and pools round the sizes at which the tree gains a level. */
class ScaleTest {
    private static final int DAEMONS = 4096;
    private static final int RADIX = 64;
    private static final int FENCES = 3;

    @Test
    void theLaunchersLoadIsBoundedByTheRadixAndALostSubtreeIsNamedByItsTop() {
        Seeds.each(1, (seed, random) -> {
            List<Load> loads = new ArrayList<>();
            Step measure = Step.atOnce(rank -> {
                Station launcher = rank.world().stations().get(Messenger.LAUNCHER);
                loads.add(new Load(launcher.openLinks(), launcher.messagesHandled()));
            });
            Scenario scenario = Scenario.of(DAEMONS, false, 1, RADIX).running(rank -> fences(rank, measure));
            Simulation run = new Simulation(scenario, seed).runUntil(Stage.RUNNING);
            run.after(
                    Duration.ofMinutes(1),
                    () -> Fault.HOST_CUT_OFF.strike(run.cluster().node(2)));
            run.finish();

            assertThat(loads).hasSize(FENCES + 1).allMatch(load -> load.links == RADIX);
            for (int fence = 0; fence < FENCES; fence++) {
                assertThat(loads.get(fence + 1).messages - loads.get(fence).messages)
                        .as("messages for a fence: one from each child, and one back")
                        .isEqualTo(2 * RADIX);
            }
            assertThat(run.messages())
                    .containsExactly(
                            "lost the daemon on n2 (rank 1): nothing was heard from it for 30s (--heartbeat-timeout)");
        });
    }

    @ParameterizedTest
    @CsvSource({"63, 64", "64, 64", "65, 64", "71, 8", "72, 8", "73, 8", "40, 1"})
    void aJobRunsRoundTheBoundariesOfTheRadix(int daemons, int radix) {
        Seeds.each(2, (seed, random) -> {
            Scenario scenario = Programs.busy(Scenario.of(daemons, seed % 2 == 0, 1, radix));

            assertThat(new Simulation(scenario, seed).finish().causes()).isEmpty();
        });
    }

    @Test
    void daemonsThatStartTheirChildrenMakeTheSameTree() {
        Seeds.each(20, (seed, random) -> {
            Scenario scenario = Programs.busy(Scenario.anyTree(random)).with("--tree-launch");
            Simulation run = new Simulation(scenario, seed).finish();

            assertThat(run.causes()).isEmpty();
            assertThat(run.cluster().loginsOfTheLauncher()).isEqualTo(scenario.radix());
        });
    }

    /** Rank 0 measures in the quiet before and after each fence. */
    private static List<Step> fences(int rank, Step measure) {
        Step pause = Step.work(Duration.ofSeconds(3));
        List<Step> quiet = rank == 0 ? List.of(pause, measure, pause) : List.of(pause, pause);
        List<Step> steps = new ArrayList<>(List.of(Step.join()));
        for (int fence = 0; fence < FENCES; fence++) {
            steps.addAll(quiet);
            if (rank == DAEMONS - 1) {
                steps.add(Step.put("key " + fence));
            }
            steps.addAll(List.of(Step.fence(), Step.get(DAEMONS - 1, "key " + fence)));
        }
        steps.addAll(quiet);
        steps.add(Step.hang());
        return steps;
    }

    private record Load(int links, long messages) {}
}
