package jrun.launcher.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import jrun.launcher.cli.Settings;
import jrun.launcher.cli.UsageException;
import jrun.launcher.plan.JobPlan;
import jrun.launcher.plan.Placement;
import jrun.launcher.plan.Resources;
import jrun.os.ExitStatus;
import jrun.os.Signal;
import jrun.protocol.spec.BindingException;
import jrun.protocol.spec.HostSpec;
import jrun.protocol.spec.JobSpec;
import jrun.start.Host;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Many jobs on one runtime. Each node checks that those it is given fit beside each other. */
class QueueTest {
    private static final int SEEDS = 12;
    private static final Duration HOUR = Duration.ofHours(1);

    @Test
    void jobsOfAnySizeRunInTheOrderOfTheirSubmission() {
        Seeds.each(SEEDS, (seed, random) -> {
            Scenario hosts = Scenario.any(random);
            SimulatedPool pool = new SimulatedPool(hosts, seed);
            List<SimulatedJob> jobs = submitBusyJobs(pool, hosts, random);

            pool.finish();

            assertThat(jobs).allMatch(job -> job.causes().isEmpty());
            assertThat(jobs.stream()
                            .map(job -> job.launch().orElseThrow().job())
                            .toList())
                    .isSorted();
        });
    }

    @Test
    void aJobThatFailsOrIsInterruptedAtAnyMomentHarmsNoOther() {
        Seeds.each(SEEDS, (seed, random) -> {
            Scenario hosts = Scenario.any(random);
            SimulatedPool pool = new SimulatedPool(hosts, seed);
            SimulatedJob failing = pool.submit(2, rank -> List.of(rank == 1 ? Step.exit(7) : Step.hang()));
            SimulatedJob first = pool.submit(1, rank -> List.of(Step.hang()));
            pool.run()
                    .after(
                            Duration.ofMillis(random.nextInt(1 << random.nextInt(15))),
                            () -> first.submitted().interrupt(Signal.INT));
            List<SimulatedJob> others = submitBusyJobs(pool, hosts, random);

            pool.finish();

            assertThat(failing.status()).isEqualTo(7);
            assertThat(first.status()).isEqualTo(ExitStatus.of(Signal.INT));
            assertThat(others).allMatch(job -> job.causes().isEmpty());
        });
    }

    @ParameterizedTest
    @EnumSource
    void aLostHostFailsOnlyTheJobsThatNeedIt(Fault fault) {
        Seeds.each(SEEDS / 2, (seed, random) -> {
            Scenario hosts = Scenario.anyTree(random);
            SimulatedPool pool = new SimulatedPool(hosts, seed);
            List<SimulatedJob> jobs = submitBusyJobs(pool, hosts, random);
            pool.pass(Duration.ofMillis(random.nextInt(20_000)));
            Node victim = pool.run().cluster().nodes().get(random.nextInt(hosts.remoteHosts()));

            fault.strike(victim);
            pool.run().runUntil(() -> !pool.lostHosts().isEmpty());
            pool.finish();

            assertThat(pool.lostHosts()).containsExactly(victim.host());
            int slotsLeft = hosts.size() - pool.lostHosts().size() * hosts.ranksPerHost();
            for (SimulatedJob job : jobs) {
                JobSpec spec = job.submitted().placement().orElseThrow().spec();
                boolean needed = job.submitted().wasLaunched()
                        ? !Collections.disjoint(spec.hosts(), pool.lostHosts())
                        : spec.ranks().size() > slotsLeft;
                assertThat(job.status())
                        .as("%s", job.causes())
                        .isIn(needed ? List.of(0, ExitStatus.JRUN_FAILED) : List.of(0));
            }
        });
    }

    @Test
    void aSmallJobWaitsBehindALargeOneUnlessThatIsSuspended() {
        Seeds.each(SEEDS, (seed, random) -> {
            SimulatedPool pool = new SimulatedPool(Scenario.of(2, false, 2, 64), seed);
            pool.submit(1, working(HOUR));
            SimulatedJob large = pool.submit(4, working(HOUR));
            SimulatedJob small = pool.submit(1, working(Duration.ZERO));

            pool.pass(Duration.ofMinutes(10));
            assertThat(small.launch()).isEmpty();
            assertThat(small.terminal().said()).singleElement().asString().startsWith("waiting for slots");

            large.submitted().setSuspended(true);
            pool.pass(Duration.ofSeconds(10));
            assertThat(small.causes()).isEmpty();

            pool.pass(HOUR);
            assertThat(large.launch()).isEmpty();
            large.submitted().setSuspended(false);
            pool.finish();
            assertThat(large.causes()).isEmpty();
        });
    }

    @Test
    void timeInTheQueueIsNoPartOfATimeLimit() {
        Seeds.each(SEEDS, (seed, random) -> {
            SimulatedPool pool = new SimulatedPool(Scenario.of(1, false, 1, 64), seed);
            pool.submit(1, working(HOUR));
            SimulatedJob quick = pool.submit(1, working(Duration.ofSeconds(8)), "--timeout", "10s");
            SimulatedJob slow = pool.submit(1, working(Duration.ofSeconds(20)), "--timeout", "10s");

            pool.finish();

            assertThat(quick.causes()).isEmpty();
            assertThat(slow.status()).isEqualTo(ExitStatus.TIME_LIMIT);
        });
    }

    @Test
    void aJobThatFindsNoRoomIsPlacedAgainOnlyWhenSlotsHaveChanged() {
        Seeds.each(SEEDS, (seed, random) -> {
            SimulatedPool pool = new SimulatedPool(Scenario.of(2, false, 1, 64), seed);
            pool.submit(1, working(HOUR), "-H", "n1");
            List<Resources> offers = new ArrayList<>();
            SimulatedJob picky = pool.submit(1, working(Duration.ZERO), plan -> new Watched(plan, offers), "-H", "n1");
            for (int i = 0; i < 5; i++) {
                pool.submit(1, working(Duration.ZERO));
                pool.pass(Duration.ofMinutes(1));
            }

            pool.finish();

            assertThat(picky.causes()).isEmpty();
            assertThat(offers).extracting(Resources::whole).containsExactly(true, false);
        });
    }

    /** Hosts have twice as many slots as cores, so slots alone would not keep the jobs apart. */
    @ParameterizedTest
    @ValueSource(strings = {"core", "socket", "node"})
    void boundJobsShareNoCoreWhileAnotherIsFree(String mapBy) {
        Seeds.each(SEEDS, (seed, random) -> {
            int hosts = 1 + random.nextInt(3);
            SimulatedPool pool = new SimulatedPool(Scenario.of(hosts, false, 2 * SimulatedMachine.CORES, 64), seed);
            List<SimulatedJob> running = new ArrayList<>();
            for (int round = 0; round < 12; round++) {
                int free = hosts * SimulatedMachine.CORES - coresOf(running).size();
                if (free == 0 || (!running.isEmpty() && random.nextInt(4) == 0)) {
                    SimulatedJob ended = running.remove(random.nextInt(running.size()));
                    ended.submitted().interrupt(Signal.TERM);
                    pool.run().runUntil(ended::hasEnded);
                } else {
                    SimulatedJob job = pool.submit(
                            1 + random.nextInt(Math.min(free, 3)),
                            rank -> List.of(Step.hang()),
                            "--map-by",
                            mapBy,
                            "--bind-to",
                            "core");
                    pool.run().runUntil(job::hasReachedAllHosts);
                    running.add(job);
                    assertThat(coresOf(running)).doesNotHaveDuplicates();
                }
            }
            running.forEach(job -> job.submitted().interrupt(Signal.TERM));
            pool.finish();
        });
    }

    @ParameterizedTest
    @CsvSource({"core, 4", "none, 8"})
    void aJobIsNeverMovedToWhereItCannotBeBound(String firstBinding, int firstRanksPerHost) {
        Seeds.each(1, (seed, random) -> {
            SimulatedPool pool = new SimulatedPool(Scenario.of(2, false, 2 * SimulatedMachine.CORES, 64), seed);
            String second =
                    pool.run().runtime().resources().pool().hosts().get(1).name();
            pool.submit(firstRanksPerHost, working(HOUR), "-H", second + ":8", "--bind-to", firstBinding);
            SimulatedJob job = pool.submit(6, working(HOUR), "--map-by", "node", "--bind-to", "core");

            pool.run().runUntil(job::hasReachedAllHosts);

            assertThat(coresOf(List.of(job))).hasSize(6).doesNotHaveDuplicates();
            pool.finish();
        });
    }

    @Test
    void aJobThatNamesItsHostsTakesTheirFreeCoresFirst() {
        Seeds.each(1, (seed, random) -> {
            SimulatedPool pool = new SimulatedPool(Scenario.of(3, false, 2 * SimulatedMachine.CORES, 64), seed);
            List<Host> hosts = pool.run().runtime().resources().pool().hosts();
            String named = hosts.get(1).name() + ":4," + hosts.get(2).name() + ":4";
            List<SimulatedJob> jobs = List.of(
                    pool.submit(5, working(HOUR), "-H", named, "--bind-to", "core"),
                    pool.submit(4, working(HOUR), "-H", named, "--bind-to", "core"));

            pool.pass(Duration.ofMinutes(1));

            assertThat(Set.copyOf(coresOf(jobs))).hasSize(8);
            pool.finish();
        });
    }

    @Test
    void whenNoCoreIsFreeABoundJobStillRunsOnItsSlots() {
        Seeds.each(1, (seed, random) -> {
            SimulatedPool pool = new SimulatedPool(Scenario.of(1, false, 2 * SimulatedMachine.CORES, 64), seed);
            List<SimulatedJob> jobs = new ArrayList<>();
            for (int size : List.of(3, 3, 2)) {
                jobs.add(pool.submit(size, working(HOUR), "--bind-to", "core"));
            }

            pool.pass(Duration.ofMinutes(1));

            List<String> cores = coresOf(jobs);
            assertThat(cores).hasSize(8).allMatch(core -> Collections.frequency(cores, core) == 2);
            pool.finish();
        });
    }

    private static List<SimulatedJob> submitBusyJobs(SimulatedPool pool, Scenario hosts, Random random)
            throws UsageException {
        List<SimulatedJob> jobs = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            int size = 1 + random.nextInt(random.nextBoolean() ? hosts.size() : 2);
            jobs.add(pool.submit(
                    size, rank -> Programs.busy(rank, size), "--map-by", random.nextBoolean() ? "slot" : "node"));
            pool.pass(Duration.ofMillis(random.nextInt(1 << random.nextInt(12))));
        }
        return jobs;
    }

    private static IntFunction<List<Step>> working(Duration time) {
        return rank -> List.of(Step.work(time));
    }

    /** The host and threads of each rank, as its daemon binds it. */
    private static List<String> coresOf(List<SimulatedJob> jobs) throws BindingException {
        List<String> cores = new ArrayList<>();
        for (SimulatedJob job : jobs) {
            for (HostSpec host : job.hosts()) {
                host.binding()
                        .assign(SimulatedMachine.FACTS, host.rankArray(), host.otherJobs())
                        .forEach(rank -> cores.add(host.name() + rank.threads()));
            }
        }
        return cores;
    }

    private record Watched(JobPlan plan, List<Resources> offers) implements JobPlan {
        @Override
        public Settings settings() {
            return plan.settings();
        }

        @Override
        public Placement place(Resources offer) throws UsageException {
            offers.add(offer);
            return plan.place(offer);
        }
    }
}
