package jrun.launcher.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import jrun.launcher.runtime.JobRuntime;
import jrun.launcher.runtime.job.Cause;
import jrun.os.ExitStatus;
import jrun.os.Signal;
import jrun.protocol.spec.Stream;
import org.junit.jupiter.api.Test;

/** What {@code --idle-timeout} takes for idleness, and what it does not. */
class IdleTest {
    private static final int SEEDS = 15;
    private static final Duration LIMIT = Duration.ofSeconds(5);
    private static final Step LINE = Step.print(Stream.STDOUT, 1, 80);

    @Test
    void aSilentJobEndsSoonAfterTheLimitAndSaysWhichRankHangs() {
        Seeds.each(SEEDS, (seed, random) -> {
            Scenario scenario = limited(Scenario.any(random));
            int hung = random.nextInt(scenario.size());
            Simulation run = new Simulation(
                            scenario.running(rank -> List.of(Step.join(), rank == hung ? Step.hang() : Step.fence())),
                            seed)
                    .finish();

            assertThat(run.status()).isEqualTo(ExitStatus.TIME_LIMIT);
            assertThat(run.causes()).singleElement().isInstanceOf(Cause.Idle.class);
            assertThat(run.messages().get(0))
                    .startsWith("no rank has printed anything for 5s (--idle-timeout)\n")
                    .contains("rank " + hung + " on " + scenario.hostOf(hung) + ": running", ": in a fence");
            assertThat(run.timeline()
                            .startOf(Stage.STOPPING)
                            .minus(run.timeline().startOf(Stage.RUNNING)))
                    .isBetween(LIMIT, LIMIT.multipliedBy(3));
        });
    }

    @Test
    void oneRankThatPrintsJustInTimeIsEnough() {
        Seeds.each(SEEDS, (seed, random) -> {
            Scenario scenario = withOneTalker(Scenario.any(random), random, 10, LINE, LIMIT.minusMillis(100));

            assertThat(new Simulation(scenario, seed).finish().causes()).isEmpty();
        });
    }

    @Test
    void soIsOneThatNeverEndsItsLine() {
        Seeds.each(SEEDS, (seed, random) -> {
            Scenario scenario =
                    withOneTalker(Scenario.any(random), random, 500, Step.unfinished(1), Duration.ofMillis(50));

            assertThat(new Simulation(scenario, seed).finish().causes()).isEmpty();
        });
    }

    @Test
    void ranksThatWaitForASlowReaderAreNotIdle() {
        Seeds.each(SEEDS, (seed, random) -> {
            Scenario scenario = limited(Scenario.of(1, false, 1, 64))
                    .withReaderPause(Duration.ofMinutes(1))
                    .running(rank -> List.of(Step.print(Stream.STDOUT, 8000, 1000)));

            assertThat(new Simulation(scenario, seed).finish().causes()).isEmpty();
        });
    }

    @Test
    void aSuspendedJobIsNotIdle() {
        Seeds.each(SEEDS, (seed, random) -> {
            Simulation run = talking(seed, random);
            // As in a pool, whose launcher runs on.
            run.signalRuntime(runtime -> runtime.forward(Signal.STOP));
            run.after(Duration.ofMinutes(1), () -> run.signalRuntime(runtime -> runtime.forward(Signal.CONT)));

            assertThat(run.finish().causes()).isEmpty();
        });
    }

    @Test
    void norIsOneWhoseLauncherIsSuspendedWithIt() {
        Seeds.each(SEEDS, (seed, random) -> {
            Simulation run = talking(seed, random);
            run.signalRuntime(runtime -> runtime.suspend(run.launcher()::freeze));
            run.after(Duration.ofMinutes(10), () -> {
                run.launcher().loop().thaw();
                run.signalRuntime(JobRuntime::resume);
            });

            assertThat(run.finish().causes()).isEmpty();
        });
    }

    @Test
    void hostsThatAreOutOfTouchForLongerThanTheLimitAreNotIdle() {
        Seeds.each(SEEDS, (seed, random) -> {
            Simulation run = talking(seed, random);
            for (Node node : run.cluster().nodes()) {
                node.station().freeze();
                run.after(Duration.ofSeconds(18), node.station().loop()::thaw);
            }

            assertThat(run.finish().causes()).isEmpty();
        });
    }

    @Test
    void aHostThatStaysOutOfTouchIsLostRatherThanIdle() {
        Seeds.each(SEEDS, (seed, random) -> {
            Scenario scenario = limited(Scenario.anyTree(random)).running(rank -> List.of(Step.hang()));
            Simulation run = new Simulation(scenario, seed).runUntil(Stage.RUNNING);
            run.cluster().nodes().get(0).station().cutOff();

            assertThat(run.finish().causes()).first().isInstanceOf(Cause.DaemonLost.class);
        });
    }

    private static Scenario limited(Scenario scenario) {
        return scenario.with("--idle-timeout", LIMIT.toSeconds() + "s");
    }

    private static Simulation talking(long seed, Random random) throws Exception {
        Scenario scenario = withOneTalker(Scenario.anyTree(random), random, 10, LINE, Duration.ofSeconds(2));
        return new Simulation(scenario, seed).runUntil(Stage.RUNNING);
    }

    /** The others wait for it in silence. */
    private static Scenario withOneTalker(Scenario scenario, Random random, int times, Step print, Duration pause) {
        int talker = random.nextInt(scenario.size());
        return limited(scenario).running(rank -> {
            List<Step> steps = new ArrayList<>(List.of(Step.join()));
            Collections.nCopies(rank == talker ? times : 0, List.of(Step.work(pause), print))
                    .forEach(steps::addAll);
            steps.add(Step.fence());
            return steps;
        });
    }
}
