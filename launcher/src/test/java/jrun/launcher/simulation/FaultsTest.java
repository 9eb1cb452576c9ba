package jrun.launcher.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import jrun.launcher.cli.UsageException;
import jrun.launcher.cluster.DaemonStatus;
import jrun.launcher.runtime.JobRuntime;
import jrun.launcher.runtime.job.Cause;
import jrun.os.ExitStatus;
import jrun.os.Signal;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each trial runs a job on a tree undisturbed, then again from the same seed with a fault at a moment of one stage. */
class FaultsTest {
    private static final int SEEDS = 12;
    private static final int CULPRIT_STATUS = 7;

    static List<Stage> stages() {
        return List.copyOf(EnumSet.range(Stage.CALL_BACK, Stage.CLOSING));
    }

    static List<Arguments> faultsAtStages() {
        return Arrays.stream(Fault.values())
                .flatMap(fault -> stages().stream().map(stage -> Arguments.of(fault, stage)))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("faultsAtStages")
    void aLostHostEndsTheJobAndIsNamed(Fault fault, Stage stage) {
        Seeds.each(SEEDS, (seed, random) -> {
            Simulation run = runInto(stage, seed, random);
            Node victim = anyNode(run, random);
            fault.strike(victim);
            run.finish();

            boolean slippedThrough = stage == Stage.FINISHING && run.causes().isEmpty();
            if (stage == Stage.STOPPING || stage == Stage.CLOSING || slippedThrough) {
                assertUndisturbed(run, stage);
            } else {
                assertThat(run.status()).as("%s", run).isEqualTo(ExitStatus.JRUN_FAILED);
                assertNames(run, victim.host());
            }
        });
    }

    @ParameterizedTest
    @MethodSource("stages")
    void severalFaultsInARowStillLeaveNothing(Stage stage) {
        Seeds.each(SEEDS, (seed, random) -> {
            Simulation run = runInto(stage, seed, random);
            List<Node> nodes = new ArrayList<>(run.cluster().nodes());
            Collections.shuffle(nodes, random);
            for (Node victim : nodes.subList(0, 3)) {
                Fault fault = Fault.values()[random.nextInt(Fault.values().length)];
                run.after(Duration.ofMillis(random.nextInt(1 << random.nextInt(14))), () -> fault.strike(victim));
            }
            run.after(Duration.ofSeconds(random.nextInt(60)), () -> run.signal(client -> client.interrupt(Signal.INT)));

            assertThat(run.finish().status())
                    .isIn(ExitStatus.SUCCESS, CULPRIT_STATUS, ExitStatus.JRUN_FAILED, ExitStatus.of(Signal.INT));
        });
    }

    @ParameterizedTest
    @MethodSource("stages")
    void aKilledLauncherLeavesNothing(Stage stage) {
        Seeds.each(SEEDS, (seed, random) -> {
            Simulation run = runInto(stage, seed, random);
            run.killLauncher();
            run.finish();
        });
    }

    @ParameterizedTest
    @MethodSource("stages")
    void anInterruptIsTheCauseUnlessThereIsOneAlready(Stage stage) {
        Seeds.each(SEEDS, (seed, random) -> {
            Simulation run = runInto(stage, seed, random);
            run.signal(client -> client.interrupt(Signal.INT));
            if (random.nextBoolean()) {
                run.after(
                        Duration.ofMillis(random.nextInt(500)),
                        () -> run.signal(client -> client.interrupt(Signal.INT)));
            }
            run.finish();

            if (stage == Stage.STOPPING || stage == Stage.CLOSING) {
                assertUndisturbed(run, stage);
            } else {
                assertThat(run.status()).isEqualTo(ExitStatus.of(Signal.INT));
                assertThat(run.messages()).singleElement().asString().startsWith("interrupted by INT");
            }
            run.oracle().checkAllOutputWasShown();
        });
    }

    @ParameterizedTest
    @MethodSource("stages")
    void aTimeLimitEndsAJobThatIsNotEndingAlready(Stage stage) {
        Seeds.each(SEEDS, (seed, random) -> {
            Scenario scenario = scenarioWith(stage, random);
            Duration limit = anyMoment(scenario, stage, seed, random).time().plusMillis(1);
            Simulation run = new Simulation(scenario.with("--timeout", limit.toMillis() + "ms"), seed).finish();

            // The ranks are asked what they are doing first, and a job that is nearly over may end meanwhile.
            boolean endedFirst =
                    stage.compareTo(Stage.RUNNING) >= 0 && run.causes().isEmpty();
            if (stage == Stage.STOPPING || endedFirst) {
                assertUndisturbed(run, stage);
            } else {
                assertThat(run.status()).as("%s", run).isEqualTo(ExitStatus.TIME_LIMIT);
                assertThat(run.causes()).hasSize(1);
            }
        });
    }

    @ParameterizedTest
    @MethodSource("stages")
    void aHostThatStallsForAWhileIsNotLost(Stage stage) {
        Seeds.each(SEEDS, (seed, random) -> {
            Simulation run = runInto(stage, seed, random);
            Station victim = anyNode(run, random).station();
            victim.freeze();
            run.after(Duration.ofMillis(random.nextInt(10_000)), victim.loop()::thaw);

            assertUndisturbed(run.finish(), stage);
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"LAUNCH", "RUNNING", "STOPPING", "FINISHING", "CLOSING"})
    void aSuspendedJobGoesOnAfterMinutes(Stage stage) {
        Seeds.each(SEEDS, (seed, random) -> {
            Simulation run = runInto(stage, seed, random);
            run.signalRuntime(runtime -> runtime.suspend(run.launcher()::freeze));
            run.after(Duration.ofMinutes(10), () -> {
                run.launcher().loop().thaw();
                run.signalRuntime(JobRuntime::resume);
            });

            assertUndisturbed(run.finish(), stage);
            assertThat(run.terminal().said()).isEmpty();
        });
    }

    private static Simulation runInto(Stage stage, long seed, Random random) throws UsageException {
        Scenario scenario = scenarioWith(stage, random);
        return new Simulation(scenario, seed).runUntil(anyMoment(scenario, stage, seed, random));
    }

    private static Timeline.Moment anyMoment(Scenario scenario, Stage stage, long seed, Random random)
            throws UsageException {
        return new Simulation(scenario, seed).finish().timeline().anyMomentOf(stage, random);
    }

    /** Only a job in which a rank fails is ever stopped. */
    private static Scenario scenarioWith(Stage stage, Random random) {
        Scenario tree = Scenario.anyTree(random);
        int culprit = random.nextInt(tree.size());
        return stage == Stage.STOPPING
                ? Programs.busy(tree, rank -> List.of(rank == culprit ? Step.exit(CULPRIT_STATUS) : Step.hang()))
                : Programs.busy(tree);
    }

    private static Node anyNode(Simulation run, Random random) {
        List<Node> nodes = run.cluster().nodes();
        return nodes.get(random.nextInt(nodes.size()));
    }

    private static void assertUndisturbed(Simulation run, Stage stage) {
        assertThat(run.status()).as("%s", run).isEqualTo(stage == Stage.STOPPING ? CULPRIT_STATUS : 0);
    }

    private static void assertNames(Simulation run, String host) {
        Cause first = run.causes().get(0);
        if (first instanceof Cause.DaemonLost lost) {
            assertThat(lost.daemon().host().name()).as("%s", run).isEqualTo(host);
        } else if (first instanceof Cause.StartFailed failed) {
            assertThat(failed.daemons().stream().filter(DaemonStatus::hasFailed))
                    .extracting(daemon -> daemon.host().name())
                    .containsExactly(host);
        } else {
            // The deadline for finishing came before that for heartbeats. It names the host and those behind it.
            assertThat(((Cause.Problem) first).text()).contains("has not confirmed the end");
            assertThat(((Cause.Problem) first).host())
                    .as("%s", run)
                    .containsPattern("^n\\[?" + host.substring(1) + "\\b");
        }
    }
}
