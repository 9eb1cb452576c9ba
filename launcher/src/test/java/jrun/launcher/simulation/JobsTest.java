package jrun.launcher.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import jrun.launcher.runtime.job.Cause;
import jrun.os.ExitStatus;
import jrun.os.Signal;
import org.junit.jupiter.api.Test;

/** Jobs on healthy clusters of any shape, which end by what their ranks do. */
class JobsTest {
    private static final int SEEDS = 25;

    @Test
    void aBusyJobSucceedsInSilence() {
        Seeds.each(SEEDS, (seed, random) -> {
            Simulation run = new Simulation(Programs.busy(Scenario.any(random)), seed).finish();

            assertThat(run.causes()).isEmpty();
            assertThat(run.terminal().said()).isEmpty();
        });
    }

    @Test
    void daemonsThatCannotReachTheirParentsStayWithTheLauncher() {
        Seeds.each(SEEDS, (seed, random) -> {
            Scenario tree = Programs.busy(Scenario.anyTree(random));
            Simulation run = new Simulation(tree, seed);
            for (Node node : run.cluster().nodes()) {
                if (node.station().name() == 1 || random.nextBoolean()) {
                    node.station().raiseFirewall();
                }
            }

            assertThat(run.runUntil(Stage.RUNNING).launcher().openLinks()).isGreaterThan(tree.radix());
            assertThat(run.finish().causes()).isEmpty();
        });
    }

    @Test
    void aFailedRankIsTheOneCauseAndItsLastOutputComesFirst() {
        Seeds.each(SEEDS, (seed, random) -> {
            Scenario scenario = Scenario.any(random);
            int culprit = random.nextInt(scenario.size());
            Simulation run = new Simulation(Programs.spoiled(scenario, culprit, Step.exit(7)), seed).finish();

            assertThat(run.status()).isEqualTo(7);
            assertThat(run.messages()).containsExactly(subject(scenario, culprit) + " exited with status 7");
            run.oracle().checkAllOutputWasShown();
        });
    }

    @Test
    void aRankThatLeavesAndThenFailsIsBlamedBeforeThoseThatItLetDown() {
        Seeds.each(SEEDS, (seed, random) -> {
            Scenario scenario = Scenario.any(random);
            int culprit = random.nextInt(scenario.size());
            Step unwinding = Step.work(Duration.ofMillis(random.nextInt(500)));
            Simulation run = new Simulation(
                            Programs.spoiled(scenario, culprit, Step.leave(), unwinding, Step.exit(7)), seed)
                    .finish();

            assertThat(run.messages()).containsExactly(subject(scenario, culprit) + " exited with status 7");
        });
    }

    @Test
    void anAbortEndsEvenAJobThatWouldKeepGoing() {
        Seeds.each(SEEDS, (seed, random) -> {
            Scenario scenario = Scenario.any(random).with("--keep-going");
            int culprit = random.nextInt(scenario.size());
            Simulation run = new Simulation(Programs.spoiled(scenario, culprit, Step.abort(9)), seed).finish();

            assertThat(run.status()).isEqualTo(9);
            assertThat(run.messages())
                    .containsExactly(subject(scenario, culprit) + " aborted the job with status 9: on purpose");
        });
    }

    @Test
    void keepingGoingAnswersEveryFenceAndCountsEveryExitOnce() {
        Seeds.each(SEEDS, (seed, random) -> {
            Scenario scenario = Scenario.any(random).with("--keep-going");
            int culprit = random.nextInt(scenario.size());
            Simulation run = new Simulation(Programs.spoiled(scenario, culprit, Step.exit(7)), seed).finish();

            assertThat(run.status()).isEqualTo(7);
            assertThat(run.causes())
                    .map(cause -> cause instanceof Cause.Told told ? told.cause() : cause)
                    .extracting(cause -> ((Cause.RankFailed) cause).exit().rank())
                    .doesNotHaveDuplicates()
                    .hasSize(scenario.size());
            assertThat(run.oracle().fenceFailures())
                    .hasSize(scenario.size() - 1)
                    .allMatch(reason -> reason.endsWith(subject(scenario, culprit) + " has left the job"));
        });
    }

    @Test
    void aStalledFenceNamesTheMissingRankOnce() {
        Seeds.each(SEEDS, (seed, random) -> {
            Scenario scenario = Scenario.any(random);
            int late = random.nextInt(scenario.size());
            Simulation run = new Simulation(
                            Programs.spoiled(scenario, late, Step.work(Duration.ofMinutes(5)), Step.fence()), seed)
                    .finish();

            assertThat(run.causes()).isEmpty();
            assertThat(run.terminal().said())
                    .containsExactly("a fence has waited 30s; these ranks are missing:\n  " + subject(scenario, late)
                            + ": running, not finalized");
        });
    }

    @Test
    void aTimeLimitSaysWhichRankHangs() {
        Seeds.each(SEEDS, (seed, random) -> {
            Scenario scenario = Scenario.any(random).with("--timeout", "25s");
            int hung = random.nextInt(scenario.size());
            Simulation run = new Simulation(Programs.spoiled(scenario, hung, Step.hang()), seed).finish();

            assertThat(run.status()).isEqualTo(ExitStatus.TIME_LIMIT);
            assertThat(run.messages())
                    .singleElement()
                    .asString()
                    .contains(subject(scenario, hung) + ": running, not finalized", ": in a fence");
        });
    }

    @Test
    void aRankThatIgnoresTermGetsItsGraceUnlessTheUserInsists() {
        Seeds.each(SEEDS, (seed, random) -> {
            Scenario scenario = Scenario.any(random)
                    .with("--kill-grace", "60s")
                    .running(rank -> List.of(Step.ignore(Signal.TERM), Step.hang()));
            boolean insists = random.nextBoolean();
            Simulation run = new Simulation(scenario, seed).runUntil(Stage.RUNNING);
            run.after(Duration.ofSeconds(1), () -> run.signal(client -> client.interrupt(Signal.TERM)));
            if (insists) {
                run.after(Duration.ofSeconds(2), () -> run.signal(client -> client.interrupt(Signal.INT)));
            }
            Timeline timeline = run.finish().timeline();

            assertThat(run.status()).isEqualTo(ExitStatus.of(Signal.TERM));
            assertThat(run.oracle().statuses().values()).containsOnly(ExitStatus.of(Signal.KILL));
            Duration grace = timeline.startOf(Stage.FINISHING).minus(timeline.startOf(Stage.STOPPING));
            assertThat(grace.toSeconds()).isBetween(insists ? 0L : 60L, insists ? 2L : 61L);
        });
    }

    @Test
    void aRankThatOutlivesKillIsReportedAndNotWaitedFor() {
        Seeds.each(SEEDS, (seed, random) -> {
            Scenario scenario = Scenario.any(random).with("--timeout", "25s");
            int stuck = random.nextInt(scenario.size());
            Simulation run = new Simulation(
                            Programs.spoiled(
                                    scenario, stuck, Step.ignore(Signal.TERM), Step.ignore(Signal.KILL), Step.hang()),
                            seed)
                    .finish();

            assertThat(run.causes()).singleElement().isInstanceOf(Cause.TimeLimit.class);
            assertThat(run.terminal().said())
                    .singleElement()
                    .asString()
                    .startsWith(scenario.hostOf(stuck) + ": ")
                    .contains("outlived KILL");
        });
    }

    @Test
    void aWarningReachesEveryRank() {
        Seeds.each(SEEDS, (seed, random) -> {
            Scenario scenario = Programs.busy(Scenario.any(random));
            Simulation run = new Simulation(scenario, seed).runUntil(Stage.RUNNING);
            run.signalRuntime(runtime -> runtime.forward(Signal.USR1));

            assertThat(run.finish().causes()).isEmpty();
            for (int rank = 0; rank < scenario.size(); rank++) {
                assertThat(run.oracle().signalsTo(rank)).containsExactly(Signal.USR1);
            }
        });
    }

    private static String subject(Scenario scenario, int rank) {
        return "rank " + rank + " on " + scenario.hostOf(rank);
    }
}
