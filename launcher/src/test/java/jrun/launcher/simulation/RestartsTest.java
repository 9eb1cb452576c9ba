package jrun.launcher.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import jrun.launcher.cli.UsageException;
import jrun.launcher.console.Event;
import jrun.launcher.runtime.job.Cause;
import jrun.os.ExitStatus;
import jrun.os.Signal;
import jrun.protocol.Launch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Jobs with {@code --max-restarts}. Whenever a rank starts, its {@link SimulatedJob} checks that nothing of another
 * attempt is alive anywhere. Each attempt has an {@link Oracle} of its own for its messages, input and output.
 */
class RestartsTest {
    private static final int SEEDS = 12;
    private static final int CULPRIT_STATUS = 7;
    private static final Duration HOUR = Duration.ofHours(1);
    private static final Scenario THREE_HOSTS = Scenario.of(3, false, 2, 64);

    @Test
    void aJobIsStartedAgainUntilItSucceedsOrHasNoRestartLeft() {
        Seeds.each(SEEDS, (seed, random) -> {
            int failures = random.nextInt(5);
            Simulation run = start(Scenario.any(random).with("--max-restarts", "3"), seed, failing(failures));

            run.finish();

            assertThat(run.status()).isEqualTo(failures > 3 ? CULPRIT_STATUS + 3 : 0);
            assertThat(run.terminal().attempts()).hasSize(Math.min(failures, 3) + 1);
            assertThat(run.terminal().said()).hasSameSizeAs(run.terminal().restarts());
            for (Event.Restarting restart : run.terminal().restarts()) {
                assertThat(restart.status()).isEqualTo(CULPRIT_STATUS + restart.count() - 1);
                assertThat(run.terminal().said().get(restart.count() - 1))
                        .startsWith("restart " + restart.count() + " of 3: rank 0 on ");
            }
            for (Oracle attempt : run.terminal().attempts()) {
                attempt.checkAllOutputWasShown();
                assertThat(attempt.inputRead(0)).isEqualTo(20_000);
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void aJobOutlivesAFaultAtAnyMoment(Fault fault) {
        Seeds.each(SEEDS, (seed, random) -> {
            Simulation run = launchedOnAnyTree(1, seed, random);
            Node victim = shuffledNodes(run, random).get(0);
            soon(run, random, () -> fault.strike(victim));

            assertThat(run.finish().causes()).isEmpty();
        });
    }

    @ParameterizedTest
    @EnumSource
    void aGlitchCostsNoRestart(Glitch glitch) {
        Seeds.each(SEEDS, (seed, random) -> {
            Simulation run = start(Scenario.anyTree(random).with("--max-restarts", "9"), seed, failing(2))
                    .runUntil(Stage.LAUNCH);
            Node victim = shuffledNodes(run, random).get(0);
            soon(run, random, () -> glitch.strike(run, victim, random));

            assertThat(run.finish().causes()).isEmpty();
            assertThat(run.terminal().restarts())
                    .map(Event.Restarting::status)
                    .containsExactly(CULPRIT_STATUS, CULPRIT_STATUS + 1);
        });
    }

    /** It may be back in time, or just too late, or when the next attempt is running. */
    @Test
    void aHostThatWasCutOffMayComeBackAtAnyTime() {
        Seeds.each(4 * SEEDS, (seed, random) -> {
            Simulation run = launchedOnAnyTree(1, seed, random);
            Station victim = shuffledNodes(run, random).get(0).station();
            soon(run, random, () -> {
                victim.cutOff();
                run.after(Duration.ofMillis(25_000 + random.nextInt(30_000)), victim::reconnect);
            });

            assertThat(run.finish().causes()).isEmpty();
        });
    }

    @Test
    void aJobOutlivesSeveralFaultsAmidResets() {
        Seeds.each(4 * SEEDS, (seed, random) -> {
            Simulation run = launchedOnAnyTree(3, seed, random);
            for (int i = 0; i < 20; i++) {
                Station station = shuffledNodes(run, random).get(0).station();
                run.after(Duration.ofMillis(random.nextInt(100_000)), station::resetConnections);
            }
            for (Node victim : shuffledNodes(run, random).subList(0, 3)) {
                Fault fault = Fault.values()[random.nextInt(Fault.values().length)];
                soon(run, random, () -> fault.strike(victim));
            }

            assertThat(run.finish().causes()).isEmpty();
        });
    }

    @ParameterizedTest
    @EnumSource
    void jobsInAPoolOutliveAFaultAndAGlitchAtAnyMoment(Fault fault) {
        Seeds.each(SEEDS / 2, (seed, random) -> {
            Scenario hosts = Scenario.anyTree(random);
            SimulatedPool pool = new SimulatedPool(hosts, seed);
            List<SimulatedJob> jobs = new ArrayList<>();
            for (int i = 0; i < 5; i++) {
                int size = 1 + random.nextInt(hosts.size() - hosts.ranksPerHost());
                jobs.add(pool.submit(size, rank -> List.of(), "--max-restarts", "9")
                        .running(failing(random.nextInt(3))));
            }
            Simulation run = pool.run().runUntil(() -> jobs.get(0).launch().isPresent());
            List<Node> nodes = shuffledNodes(run, random);
            Glitch glitch =
                    List.of(Glitch.RESET, Glitch.MANY_RESETS, Glitch.SSH_KILLED).get(random.nextInt(3));
            soon(run, random, () -> fault.strike(nodes.get(0)));
            soon(run, random, () -> glitch.strike(run, nodes.get(1), random));

            pool.finish();

            assertThat(jobs).allSatisfy(job -> assertThat(job.causes()).isEmpty());
            assertThat(pool.lostHosts()).isSubsetOf(nodes.get(0).host());
        });
    }

    @Test
    void aSpareTakesTheLostHostsPlace() {
        Seeds.each(SEEDS, (seed, random) -> {
            Simulation run = runningForAnHour(seed, "-np", "4");
            run.cluster().node(1).killDaemon();

            assertThat(run.finish().causes()).isEmpty();
            assertThat(run.terminal().said().get(0))
                    .startsWith("restart 1 of 2, without n1: lost the daemon on n1 (ranks 0-1)")
                    .hasLineCount(1);
            assertThat(List.of(0, 1, 2, 3))
                    .map(run.world().jobs().get(0)::hostOf)
                    .containsExactly("n2", "n2", "n3", "n3");
        });
    }

    @Test
    void aJobOfNoFixedSizeShrinks() {
        Seeds.each(SEEDS, (seed, random) -> {
            Simulation run = runningForAnHour(seed, "-np", "0");
            run.cluster().node(2).killDaemon();

            assertThat(run.finish().causes()).isEmpty();
            assertThat(run.terminal().attempts()).map(Oracle::size).containsExactly(6, 4);
            assertThat(run.terminal().said().get(0)).startsWith("restart 1 of 2, with 4 ranks, without n2: ");
        });
    }

    @Test
    void aJobThatNoLongerFitsSaysWhy() {
        Seeds.each(SEEDS, (seed, random) -> {
            Simulation run = runningForAnHour(seed);
            run.cluster().node(2).killDaemon();

            assertThat(run.finish().status()).isEqualTo(ExitStatus.JRUN_FAILED);
            assertThat(run.terminal().restarts()).isEmpty();
            assertThat(run.messages()).hasSize(2);
            assertThat(run.messages().get(0)).startsWith("lost the daemon on n2");
            assertThat(run.messages().get(1))
                    .startsWith("cannot restart the job: without n2, too few slots for 6 ranks");
        });
    }

    @Test
    void theLossOfASpareIsOneLine() {
        Seeds.each(SEEDS, (seed, random) -> {
            Simulation run = runningForAnHour(seed, "-np", "4");
            run.cluster().node(3).killDaemon();

            assertThat(run.finish().causes()).isEmpty();
            assertThat(run.terminal().attempts()).hasSize(1);
            assertThat(run.terminal().said())
                    .singleElement()
                    .asString()
                    .startsWith("lost the daemon on n3")
                    .endsWith("the job has no ranks there");
        });
    }

    @Test
    void theWaitForACutOffHostIsExplainedAndCanBeInterrupted() {
        Seeds.each(SEEDS, (seed, random) -> {
            Simulation run = runningForAnHour(seed, "-np", "4", "--kill-grace", "10m");
            run.cluster().node(2).station().cutOff();
            run.runUntil(() -> run.terminal().said().contains("waiting for the earlier ranks on n2 to end"));

            run.signal(client -> client.interrupt(Signal.INT));

            assertThat(run.finish().status()).isEqualTo(ExitStatus.of(Signal.INT));
            assertThat(run.messages())
                    .containsExactly("interrupted by INT while waiting for the earlier ranks on n2 to end");
            assertThat(run.terminal().attempts()).hasSize(1);
        });
    }

    @Test
    void nothingIsStartedAfterAnInterruptOrAFailureOutsideTheJob() {
        Seeds.each(4 * SEEDS, (seed, random) -> {
            Simulation run = start(Scenario.any(random).with("--max-restarts", "1000"), seed, failingAtOnce());
            int lastStep = random.nextInt(5000);
            run.runUntil(() -> run.timeline().steps() >= lastStep);
            int attempts = run.terminal().attempts().size();
            boolean interrupt = random.nextBoolean();
            Cause.Problem brokenPipe = new Cause.Problem(ExitStatus.of(Signal.PIPE), "", "no reader");

            run.signal(interrupt ? client -> client.interrupt(Signal.INT) : client -> client.fail(brokenPipe));

            assertThat(run.finish().status()).isEqualTo(ExitStatus.of(interrupt ? Signal.INT : Signal.PIPE));
            assertThat(run.terminal().attempts()).hasSize(attempts);
        });
    }

    @Test
    void theTimeLimitIsForAllAttemptsTogether() {
        Seeds.each(SEEDS, (seed, random) -> {
            String limit = 20_000 + random.nextInt(5000) + "ms";
            Scenario scenario = Scenario.any(random).with("--max-restarts", "1000", "--timeout", limit);

            Simulation run = start(scenario, seed, failingAtOnce()).finish();

            assertThat(run.status()).isEqualTo(ExitStatus.TIME_LIMIT);
            assertThat(run.terminal().attempts()).hasSizeBetween(2, 1000);
        });
    }

    @Test
    void aSlowReaderHoldsUpTheNextAttempt() {
        Seeds.each(SEEDS, (seed, random) -> {
            Scenario scenario =
                    THREE_HOSTS.withReaderPause(Duration.ofSeconds(10)).with("--max-restarts", "1");
            Simulation run = start(scenario, seed, failing(1));

            run.runUntil(() -> run.terminal().attempts().size() == 2);

            assertThat(run.terminal().isBacklogged()).isFalse();
            assertThat(run.finish().causes()).isEmpty();
        });
    }

    @Test
    void aLaterJobDoesNotTakeTheSpareOfOneThatIsRestarting() {
        Seeds.each(SEEDS, (seed, random) -> {
            SimulatedPool pool = new SimulatedPool(Scenario.of(3, false, 1, 64), seed);
            SimulatedJob restarted = pool.submit(
                    2,
                    rank -> List.of(Step.work(HOUR)),
                    "-H",
                    "n1,n2,n3",
                    "--max-restarts",
                    "1",
                    "--kill-grace",
                    "10m");
            pool.pass(Duration.ofMinutes(1));
            pool.run().cluster().node(1).station().cutOff();
            pool.run().runUntil(restarted.submitted()::isRestarting);

            SimulatedJob later = pool.submit(1, rank -> List.of());
            pool.run().runUntil(() -> later.launch().isPresent());

            assertThat(restarted.terminal().attempts()).hasSize(2);
            assertThat(restarted.causes()).isEmpty();
            pool.finish();
        });
    }

    @Test
    void aJobThatNamesALostHostStillFindsFreeSlots() {
        Seeds.each(SEEDS, (seed, random) -> {
            SimulatedPool pool = new SimulatedPool(Scenario.of(3, false, 1, 64), seed);
            SimulatedJob restarted =
                    pool.submit(1, rank -> List.of(Step.work(HOUR)), "-H", "n1,n2,n3", "--max-restarts", "1");
            SimulatedJob other = pool.submit(1, rank -> List.of(Step.work(HOUR.multipliedBy(2))), "-H", "n2");
            pool.pass(Duration.ofMinutes(1));

            pool.run().cluster().node(1).killDaemon();
            pool.finish();

            assertThat(restarted.hostOf(0)).isEqualTo("n3");
            assertThat(List.of(restarted, other)).allMatch(job -> job.causes().isEmpty());
        });
    }

    private static Simulation start(Scenario scenario, long seed, Function<Launch, IntFunction<List<Step>>> programs)
            throws UsageException {
        Simulation run = new Simulation(scenario.withInput(20_000), seed);
        run.world().jobs().get(0).running(programs);
        return run;
    }

    /** The job shrinks, or has so many spare hosts. */
    private static Simulation launchedOnAnyTree(int spares, long seed, Random random) throws UsageException {
        Scenario tree = Scenario.anyTree(random);
        int size = random.nextBoolean() ? 0 : tree.size() - spares * tree.ranksPerHost();
        return start(tree.with("-np", "" + size, "--max-restarts", "9"), seed, failing(random.nextInt(3)))
                .runUntil(Stage.LAUNCH);
    }

    private static Simulation runningForAnHour(long seed, String... options) throws UsageException {
        Scenario scenario = THREE_HOSTS.with("--max-restarts", "2").with(options);
        return start(
                        scenario,
                        seed,
                        launch -> rank -> List.of(Step.work(launch.restartCount() == 0 ? HOUR : Duration.ZERO)))
                .runUntil(Stage.RUNNING);
    }

    private static List<Node> shuffledNodes(Simulation run, Random random) {
        List<Node> nodes = new ArrayList<>(run.cluster().nodes());
        Collections.shuffle(nodes, random);
        return nodes;
    }

    /** Half of the time it is aimed at the first moments of a restart, which are few and short. */
    private static void soon(Simulation run, Random random, Runnable event) {
        SimulatedJob job = run.world().jobs().get(0);
        if (random.nextBoolean()) {
            run.after(Duration.ofMillis(random.nextInt(1 << random.nextInt(17))), event);
        } else {
            int restarts = job.terminal().restarts().size();
            run.runUntil(() -> job.hasEnded() || job.terminal().restarts().size() > restarts);
            run.after(Duration.ofMillis(random.nextInt(1 << random.nextInt(9))), event);
        }
    }

    /** All are busy. In so many attempts rank 0 then fails, each time with another status, while the rest hang. */
    private static Function<Launch, IntFunction<List<Step>>> failing(int attempts) {
        return launch -> rank -> {
            List<Step> steps = Programs.busy(rank, launch.spec().size());
            if (launch.restartCount() < attempts) {
                steps.add(rank == 0 ? Step.exit(CULPRIT_STATUS + launch.restartCount()) : Step.hang());
            }
            return steps;
        };
    }

    private static Function<Launch, IntFunction<List<Step>>> failingAtOnce() {
        return launch -> rank -> List.of(rank == 0 ? Step.exit(CULPRIT_STATUS) : Step.hang());
    }
}
