package jrun.launcher.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import jrun.launcher.cli.UsageException;
import jrun.os.ExitStatus;
import jrun.os.Signal;
import jrun.protocol.Launch;
import jrun.protocol.ProcessId;
import jrun.protocol.Reply;
import jrun.protocol.Request;
import jrun.protocol.spec.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Jobs that spawn. The first has a rank on each of a few hosts, which form a tree. The rest are its reserve. */
class FamiliesTest {
    private static final int SEEDS = 25;
    private static final int FIRST_HOSTS = 3;
    private static final int CULPRIT_STATUS = 7;
    private static final Duration LONG = Duration.ofMinutes(10);

    private final List<Reply> replies = new ArrayList<>();

    @Test
    void aFamilyRunsToItsEndAndStartsOnlyTheHostsThatItUses() {
        Seeds.each(SEEDS, (seed, random) -> {
            Simulation run = new Simulation(anyFamily(random), seed).finish();

            assertThat(run.causes()).isEmpty();
            assertThat(spawned(run))
                    .isNotEmpty()
                    .allMatch(job -> job.terminal().spawnedStatus().orElse(1) == 0);
            Set<String> used = new HashSet<>();
            run.world().jobs().forEach(job -> used.addAll(hostsOf(job)));
            used.remove(Scenario.HEAD);
            assertThat(run.cluster().nodes()).map(Node::host).containsExactlyInAnyOrderElementsOf(used);
        });
    }

    @ParameterizedTest
    @EnumSource(Fault.class)
    void aLostHostLeavesNothingOfAFamilyAndIsNamed(Fault fault) {
        Seeds.each(SEEDS, (seed, random) -> {
            Simulation run = runIntoAnyMoment(anyFamily(random), seed, random);
            Node victim = run.cluster()
                    .nodes()
                    .get(random.nextInt(run.cluster().nodes().size()));
            fault.strike(victim);
            run.finish();

            // Otherwise the family had no more use for the host, or a parent was told of it and gave up.
            if (run.status() == ExitStatus.JRUN_FAILED) {
                assertThat(String.join("\n", run.messages()) + run.terminal().said())
                        .contains(victim.host());
            } else {
                assertThat(run.status()).isIn(ExitStatus.SUCCESS, Rank.ABANDONED);
            }
        });
    }

    @Test
    void anInterruptEndsEveryDescendantAndIsToldOnce() {
        Seeds.each(SEEDS, (seed, random) -> {
            Simulation run = runIntoAnyMoment(anyFamily(random), seed, random);
            run.signal(client -> client.interrupt(Signal.INT));

            assertThat(run.finish().messages()).containsExactly("interrupted by INT");
        });
    }

    @Test
    void aKilledLauncherLeavesNothingOfAFamily() {
        Seeds.each(SEEDS, (seed, random) -> {
            Simulation run = runIntoAnyMoment(anyFamily(random), seed, random);
            run.killLauncher();
            run.finish();
        });
    }

    @Test
    void noAttemptBeginsWhileADescendantOfTheLastIsLeft() {
        Seeds.each(SEEDS, (seed, random) -> {
            Simulation run = runIntoAnyMoment(anyFamily(random).with("--max-restarts", "3"), seed, random);
            Node victim = run.cluster()
                    .nodes()
                    .get(random.nextInt(run.cluster().nodes().size()));
            Fault.values()[random.nextInt(Fault.values().length)].strike(victim);
            SimulatedJob first = run.world().jobs().get(0);
            run.runUntil(() -> first.hasEnded() || run.terminal().attempts().size() > 1);

            if (!first.hasEnded()) {
                spawned(run).forEach(job -> job.oracle().checkNoRankIsLeft());
            }
            assertThat(run.finish().causes()).isEmpty();
        });
    }

    @Test
    void aFailureNamesItsJobAndEndsThoseConnectedToItAndNoOthers() {
        Seeds.each(SEEDS, (seed, random) -> {
            AtomicReference<Request> parting = new AtomicReference<>();
            Step apart =
                    Step.spawn(1, rank -> List.of(Step.work(LONG)), Map.of(), reply -> parting.set(disconnect(reply)));
            Step grandchild = spawn(2, rank -> List.of(rank == 1 ? Step.exit(CULPRIT_STATUS) : Step.hang()));
            Simulation run = runFirstRank(
                    hosts(random),
                    seed,
                    apart,
                    rank -> Step.ask(parting.get(), done -> {}).take(rank),
                    spawn(1, rank -> List.of(grandchild, Step.hang())),
                    Step.hang());

            assertThat(run.status()).isEqualTo(CULPRIT_STATUS);
            assertThat(spawned(run))
                    .map(job -> job.terminal().spawnedStatus().orElseThrow())
                    .containsExactly(0, 7, 7);
            assertThat(run.terminal().said())
                    .singleElement()
                    .asString()
                    .matches("job 4: rank 1 on \\w+ exited with status 7");
            assertThat(run.messages()).isEmpty();
        });
    }

    @Test
    void signalsAndTheTimeLimitReachChildrenThatHaveOutlivedTheirParent() {
        Seeds.each(SEEDS, (seed, random) -> {
            Scenario scenario = hosts(random).with("--timeout", "5m");
            Simulation run = new Simulation(firstRank(scenario, spawn(2, rank -> List.of(Step.hang()))), seed);
            run.after(Duration.ofMinutes(2), () -> run.signalRuntime(runtime -> runtime.forward(Signal.USR1)));

            assertThat(run.finish().status()).isEqualTo(ExitStatus.TIME_LIMIT);
            assertThat(spawned(run).get(0).oracle().signalsTo(1)).contains(Signal.USR1, Signal.TERM);
            assertThat(run.messages()).singleElement().asString().contains("\n  job 2:\n    ranks 0-1 on ");
        });
    }

    @Test
    void aFamilyIsIdleOnlyWhenAllOfItIs() {
        Seeds.each(SEEDS, (seed, random) -> {
            List<Step> chatter = new ArrayList<>();
            for (int i = 0; i < 20; i++) {
                chatter.addAll(List.of(Step.work(Duration.ofSeconds(10)), Step.print(Stream.STDOUT, 1, 9)));
            }
            chatter.add(Step.hang());
            Simulation run = runFirstRank(
                    hosts(random).with("--idle-timeout", "1m"), seed, spawn(1, rank -> chatter), Step.hang());

            assertThat(run.status()).isEqualTo(ExitStatus.TIME_LIMIT);
            assertThat(spawned(run).get(0).terminal().pieceSizes()).hasSize(20);
        });
    }

    @Test
    void aSpawnWaitsBrieflyForAnotherChildsSlotsAndIsThenRefused() {
        Seeds.each(SEEDS, (seed, random) -> {
            replies.clear();
            Scenario scenario = Scenario.of(2, false, 2, 64).with("-np", "1");
            runFirstRank(
                    scenario,
                    seed,
                    spawn(3, rank -> List.of(Step.work(Duration.ofSeconds(2)))),
                    spawn(3, rank -> List.of(Step.work(LONG))),
                    spawn(1, rank -> List.of()),
                    spawn(9, rank -> List.of()));

            assertThat(replies.subList(0, 2)).allMatch(Reply.Described.class::isInstance);
            assertThat(refusals())
                    .map(why -> why.substring(0, why.indexOf(';')))
                    .containsExactly(
                            "too few slots for 1 more rank: none is free",
                            "too few slots for 9 more ranks: none is free");
        });
    }

    @Test
    void spawnsAtOnceNeverShareASlot() {
        Seeds.each(SEEDS, (seed, random) -> {
            replies.clear();
            Scenario scenario = Scenario.of(5, random.nextBoolean(), 2, 2).with("-np", "4");
            int free = scenario.size() - 4;
            Step lasting = spawn(1, rank -> List.of(Step.work(LONG)));

            new Simulation(scenario.running(rank -> List.of(lasting, lasting, lasting, Step.work(LONG))), seed)
                    .finish();

            assertThat(refusals()).hasSize(12 - free);
        });
    }

    @ParameterizedTest
    @EnumSource(Fault.class)
    void aHostOfTheReserveThatDoesNotStartIsLeftOut(Fault fault) {
        Seeds.each(SEEDS / 5, (seed, random) -> {
            Scenario scenario = Scenario.of(3, false, 1, 64).with("-np", "1");
            Simulation run = new Simulation(firstRank(scenario, spawn(1, rank -> List.of())), seed);
            run.cluster().beforeLogin(node -> {
                if (node.host().equals("n2")) {
                    fault.strike(node);
                }
            });

            assertThat(run.finish().causes()).isEmpty();
            assertThat(hostsOf(spawned(run).get(0))).containsExactly("n3");
            assertThat(run.terminal().said())
                    .filteredOn(said -> !said.equals("a spawn has waited 30s for a daemon to start on n2"))
                    .singleElement()
                    .asString()
                    .startsWith("cannot start a daemon on n2")
                    .endsWith("do without this host");
        });
    }

    /** The first job has ended on the chain n1 to n3. Its child spawns again about when n1, which has orphans, dies. */
    @Test
    void aHostJoinsATreeThatIsBeingRepaired() {
        Seeds.each(4 * SEEDS, (seed, random) -> {
            replies.clear();
            Scenario scenario = Scenario.of(6, false, 1, 1).with("-np", "3");
            AtomicReference<Simulation> started = new AtomicReference<>();
            Step onANewHost = Step.spawn(
                    1, rank -> List.of(Step.print(Stream.STDOUT, 9, 99)), Map.of("host", "n6"), replies::add);
            Step loseTheRelay = Step.atOnce(rank -> started.get()
                    .after(
                            Duration.ofMillis(random.nextInt(1500)),
                            started.get().cluster().node(1)::killDaemon));
            Step delay = Step.work(Duration.ofMillis(random.nextInt(1500)));
            Step child = Step.spawn(
                    1,
                    rank -> List.of(Step.work(Duration.ofSeconds(10)), loseTheRelay, delay, onANewHost),
                    Map.of("host", "n4"),
                    reply -> {});
            started.set(new Simulation(firstRank(scenario, child), seed));

            Simulation run = started.get().finish();

            assertThat(run.causes()).isEmpty();
            assertThat(replies).singleElement().isInstanceOf(Reply.Described.class);
            assertThat(spawned(run).get(1).terminal().spawnedStatus()).hasValue(0);
        });
    }

    @Test
    void spawnsPastTheLimitsAreRefused() {
        Seeds.each(1, (seed, random) -> {
            Scenario wide = Scenario.of(1, false, 300, 64).with("-np", "1");
            runFirstRank(wide, seed, descend());
            List<Step> many = Collections.nCopies(256, spawn(1, rank -> List.of(Step.work(Duration.ofHours(1)))));
            runFirstRank(wide, seed, many.toArray(Step[]::new));

            assertThat(replies).hasSize(65 + 256);
            assertThat(refusals())
                    .containsExactly(
                            "jrun's limit is 64 generations of spawned jobs",
                            "jrun's limit is 256 jobs at once in one family");
        });
    }

    private Step descend() {
        return spawn(1, rank -> List.of(descend()));
    }

    private Step spawn(int size, IntFunction<List<Step>> program) {
        return Step.spawn(size, program, Map.of(), replies::add);
    }

    private List<String> refusals() {
        return replies.stream()
                .filter(Reply.Refused.class::isInstance)
                .map(reply -> ((Reply.Refused) reply).why())
                .toList();
    }

    private static Request disconnect(Reply spawned) {
        return new Request.Connect(((Reply.Described) spawned).job().job(), false);
    }

    private static Scenario hosts(Random random) {
        return Scenario.of(7 + random.nextInt(4), random.nextBoolean(), 3, 1 + random.nextInt(3))
                .with("-np", "" + FIRST_HOSTS, "--map-by", "node");
    }

    /** Two generations below the first job, which always fit. The same steps serve for every attempt. */
    private static Scenario anyFamily(Random random) {
        long shape = random.nextLong();
        return hosts(random).running(anyJob(shape, 0));
    }

    private static IntFunction<List<Step>> anyJob(long shape, int depth) {
        return rank -> {
            Random random = new Random(shape + rank);
            List<Step> steps = new ArrayList<>(List.of(Step.join(), Step.print(Stream.STDOUT, 3, 80), Step.fence()));
            for (int i = 0; i < 2 - depth && rank == 0; i++) {
                Map<String, String> info = random.nextBoolean() ? Map.of() : Map.of("map_by", "node");
                steps.addAll(spawnAndGreet(1 + random.nextInt(3), anyJob(random.nextLong(), depth + 1), info));
            }
            steps.addAll(List.of(Step.work(Duration.ofMillis(random.nextInt(3000))), Step.print(Stream.STDERR, 3, 80)));
            return steps;
        };
    }

    /** A parent whose spawn is refused gives up. */
    private static List<Step> spawnAndGreet(int size, IntFunction<List<Step>> program, Map<String, String> info) {
        AtomicReference<Reply> reply = new AtomicReference<>();
        AtomicReference<ProcessId> parent = new AtomicReference<>();
        IntFunction<List<Step>> greeted = rank -> {
            List<Step> steps = new ArrayList<>(program.apply(rank));
            if (rank == size - 1) {
                steps.add(1, own -> own.receive(parent.get(), 2));
            }
            return steps;
        };
        return List.of(
                Step.atOnce(rank -> parent.set(rank.id())),
                Step.spawn(size, greeted, info, reply::set),
                rank -> (reply.get() instanceof Reply.Described child
                                ? Step.send(new ProcessId(child.job().job(), size - 1), 2)
                                : Step.exit(Rank.ABANDONED))
                        .take(rank));
    }

    /** One at which a child has been asked for, and some rank of the family is still at work. */
    private static Simulation runIntoAnyMoment(Scenario scenario, long seed, Random random) throws UsageException {
        Simulation undisturbed = new Simulation(scenario, seed);
        List<SimulatedJob> jobs = undisturbed.world().jobs();
        int first = undisturbed.runUntil(() -> jobs.size() > 1).timeline().steps();
        int last = undisturbed
                .runUntil(() -> jobs.stream()
                        .allMatch(job ->
                                job.oracle().statuses().size() == job.oracle().size()))
                .timeline()
                .steps();
        int step = first + random.nextInt(last - first);
        Simulation run = new Simulation(scenario, seed);
        return run.runUntil(() -> run.timeline().steps() >= step);
    }

    private static Scenario firstRank(Scenario scenario, Step... steps) {
        return scenario.running(rank -> rank == 0 ? List.of(steps) : List.of());
    }

    private static Simulation runFirstRank(Scenario scenario, long seed, Step... steps) throws UsageException {
        return new Simulation(firstRank(scenario, steps), seed).finish();
    }

    private static List<SimulatedJob> spawned(Simulation run) {
        return run.world().jobs().subList(1, run.world().jobs().size());
    }

    private static List<String> hostsOf(SimulatedJob job) {
        Launch launch = job.launch().orElseThrow();
        return IntStream.range(0, launch.spec().size()).mapToObj(job::hostOf).toList();
    }
}
