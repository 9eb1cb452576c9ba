package jrun.launcher.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import jrun.daemon.wireup.NativeRanks;
import jrun.daemon.wireup.WireUp;
import jrun.launcher.cli.UsageException;
import jrun.launcher.runtime.job.Cause;
import jrun.os.ExitStatus;
import jrun.protocol.MpiLibrary;
import jrun.protocol.PeerMessage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Jobs with {@code --with-ft ulfm}, whose ranks go from fence to fence while others die. */
class UlfmTest {
    private static final int SEEDS = 40;
    private static final int ROUNDS = 5;
    private static final int DEATH = 7;
    private static final Duration ROUND = Duration.ofSeconds(1);

    /** How many fences each rank has entered. */
    private final Map<Integer, Integer> entered = new HashMap<>();

    private final Map<WireUp, Server> servers = new HashMap<>();
    private final Set<Integer> finalized = new HashSet<>();
    private Scenario scenario;
    private boolean initialized;

    @Test
    void theSurvivorsOfAnyDeathsFinishAndTheUserHearsOfEachOnce() {
        Seeds.each(SEEDS, (seed, random) -> {
            begin(Scenario.any(random));
            List<Integer> victims = shuffledRanks(random).subList(0, 1 + random.nextInt(scenario.size() - 1));
            Simulation run = end(start(seed, rank -> program(random, victims.contains(rank))));

            assertThat(run.causes()).isEmpty();
            assertThat(finalized).hasSize(scenario.size() - victims.size());
            assertThat(run.terminal().said())
                    .containsExactlyInAnyOrderElementsOf(victims.stream()
                            .map(rank -> subject(rank) + " exited with status 7; the job goes on (--with-ft ulfm)")
                            .toList());
        });
    }

    @Test
    void aScriptThatOutlivesItsProgramIsDeadAtOnce() {
        Seeds.each(SEEDS, (seed, random) -> {
            begin(Scenario.any(random));
            List<Step> script =
                    afterInit(Step.atOnce(rank -> rank.wireUp().natives().onDisconnected(rank.number())));
            script.addAll(List.of(Step.until(() -> finalized.size() == scenario.size() - 1), Step.exit(DEATH)));
            Simulation run = end(start(seed, rank -> rank == 0 ? script : program(random, false)));

            assertThat(run.causes()).isEmpty();
            assertThat(run.terminal().said()).singleElement().asString().startsWith("the MPI program of " + subject(0));
        });
    }

    @Test
    void whenAllDieTheLastIsTheCause() {
        Seeds.each(SEEDS, (seed, random) -> {
            begin(Scenario.any(random));
            Simulation run = end(start(seed, rank -> program(random, true)));

            assertThat(run.status()).isEqualTo(DEATH);
            assertThat(run.causes()).hasSize(1);
            assertThat(run.terminal().said()).hasSize(scenario.size() - 1);
        });
    }

    @ParameterizedTest
    @EnumSource
    void hostsAreLostAtAnyLevelOfTheTreeWhileRanksDie(Fault fault) {
        Seeds.each(SEEDS, (seed, random) -> {
            begin(Scenario.anyTree(random));
            int victim = random.nextInt(scenario.size());
            Simulation run =
                    start(seed, rank -> program(random, rank == victim)).runUntil(() -> initialized);
            List<Node> nodes = new ArrayList<>(run.cluster().nodes());
            Collections.shuffle(nodes, random);
            List<Node> struck = nodes.subList(0, 1 + random.nextInt(2));
            struck.forEach(node -> run.after(run.world().scheduler().upTo(ROUND), () -> fault.strike(node)));
            end(run);

            List<String> hosts = struck.stream().map(Node::host).toList();
            assertThat(run.causes()).isEmpty();
            assertThat(finalized)
                    .containsExactlyInAnyOrderElementsOf(shuffledRanks(random).stream()
                            .filter(rank -> rank != victim && !hosts.contains(scenario.hostOf(rank)))
                            .toList());
            assertThat(run.terminal().said())
                    .filteredOn(line -> line.startsWith("lost the daemon on "))
                    .extracting(line -> line.replaceFirst("lost the daemon on (\\w+) .*", "$1"))
                    .containsExactlyInAnyOrderElementsOf(hosts);
        });
    }

    @Test
    void theLossOfTheLastLivingRanksIsTheCause() {
        Seeds.each(SEEDS, (seed, random) -> {
            begin(Scenario.of(3, false, 2, 64));
            Simulation run = start(seed, rank -> afterInit(rank < 4 ? Step.exit(DEATH) : Step.hang()));
            run.runUntil(() -> initialized);
            run.after(ROUND.multipliedBy(10), run.cluster().nodes().get(2)::killDaemon);

            assertThat(end(run).causes()).singleElement().isInstanceOf(Cause.DaemonLost.class);
        });
    }

    @Test
    void aDeathBeforeTheRanksHaveWiredUpEndsTheJob() {
        Seeds.each(SEEDS, (seed, random) -> {
            begin(Scenario.any(random));
            int victim = random.nextInt(scenario.size());
            List<Step> early = new ArrayList<>(List.of(init(), fence()).subList(0, random.nextInt(3)));
            early.add(Step.exit(DEATH));
            Simulation run = end(start(seed, rank -> rank == victim ? early : program(random, false)));

            assertThat(run.messages()).containsExactly(subject(victim) + " exited with status 7");
            assertThat(initialized).isFalse();
        });
    }

    @Test
    void aSurvivorThatAbortsOrFailsAfterFinalizingGivesTheStatus() {
        Seeds.each(SEEDS, (seed, random) -> {
            begin(Scenario.any(random));
            Step last = random.nextBoolean() ? Step.abort(9) : Step.exit(9);
            Simulation run = end(start(seed, rank -> {
                List<Step> steps = program(random, rank == 0);
                steps.add(rank == 1 ? last : Step.exit(0));
                return steps;
            }));

            assertThat(run.status()).isEqualTo(9);
        });
    }

    @Test
    void aSecondProgramDoesNotStartWithoutTheDead() {
        Seeds.each(SEEDS, (seed, random) -> {
            begin(Scenario.any(random));
            Simulation run = end(start(seed, rank -> {
                List<Step> steps = program(random, rank == 0);
                steps.addAll(List.of(Step.work(ROUND.multipliedBy(5)), init(), Step.hang()));
                return steps;
            }));

            assertThat(run.status()).isEqualTo(ExitStatus.MPI_MISUSE);
            assertThat(run.messages().get(0)).endsWith("another MPI program, which cannot start without rank 0");
        });
    }

    private void begin(Scenario hosts) {
        scenario = hosts.with("--with-ft", "ulfm");
        entered.clear();
        servers.clear();
        finalized.clear();
        initialized = false;
    }

    private Simulation start(long seed, IntFunction<List<Step>> program) throws UsageException {
        return new Simulation(scenario.running(program), seed);
    }

    /** In place of {@link Simulation#finish}, for which a job succeeds only if all of its ranks do. */
    private static Simulation end(Simulation run) {
        run.runUntil(() ->
                run.launcher().loop().isDead() && run.cluster().nodes().stream().noneMatch(Node::hasDaemonRunning));
        run.oracle().checkNoRankIsLeft();
        return run;
    }

    private List<Integer> shuffledRanks(Random random) {
        List<Integer> ranks =
                new ArrayList<>(IntStream.range(0, scenario.size()).boxed().toList());
        Collections.shuffle(ranks, random);
        return ranks;
    }

    private String subject(int rank) {
        return "rank " + rank + " on " + scenario.hostOf(rank);
    }

    private List<Step> afterInit(Step step) {
        return new ArrayList<>(List.of(init(), fence(), fence(), step));
    }

    /** One that dies does so between two fences, or while it waits in one. */
    private List<Step> program(Random random, boolean dies) {
        List<Step> steps = afterInit(Step.work(ROUND));
        int fatalRound = dies ? random.nextInt(ROUNDS) : -1;
        for (int round = 0; round < ROUNDS; round++) {
            Duration work = Duration.ofMillis(random.nextInt((int) ROUND.toMillis()));
            if (round != fatalRound) {
                steps.addAll(List.of(Step.work(work), fence()));
            } else if (random.nextBoolean()) {
                steps.addAll(List.of(Step.work(work), Step.exit(DEATH)));
            } else {
                steps.addAll(List.of(Step.atOnce(rank -> enter(rank, () -> {})), Step.work(work), Step.exit(DEATH)));
            }
        }
        steps.add(Step.atOnce(rank -> {
            finalized.add(rank.number());
            rank.wireUp().natives().onFinalized(rank.number());
        }));
        return steps;
    }

    private Step init() {
        return Step.atOnce(rank -> {
            rank.wireUp().natives().setServer(servers.computeIfAbsent(rank.wireUp(), node -> new Server()));
            rank.wireUp().natives().onInitialized(rank.number(), MpiLibrary.OPEN_MPI);
        });
    }

    private Step fence() {
        return rank -> enter(rank, rank::proceed);
    }

    /** A fence lets a rank through only when each other has entered it, or its node has been told that it is dead. */
    private void enter(Rank rank, Runnable then) {
        int round = entered.merge(rank.number(), 1, Integer::sum);
        WireUp node = rank.wireUp();
        node.enterFence(rank.number(), node.failures().waiter(release -> {
            initialized |= round == 2;
            assertThat(IntStream.range(0, scenario.size()).filter(other -> entered.getOrDefault(other, 0) < round))
                    .as("the ranks that were missing from fence %d", round)
                    .isSubsetOf(servers.get(node).dead);
            then.run();
        }));
    }

    /** Stands for a node's PMIx server. */
    private static final class Server implements NativeRanks.Server {
        private final List<Integer> dead = new ArrayList<>();

        @Override
        public void onDead(List<Integer> ranks) {
            dead.addAll(ranks);
            assertThat(dead).doesNotHaveDuplicates();
        }

        @Override
        public void onFetch(PeerMessage.Fetch fetch) {
            throw new AssertionError("no rank fetches");
        }

        @Override
        public void onFetched(PeerMessage.Fetched answer) {
            throw new AssertionError("no rank fetches");
        }
    }
}
