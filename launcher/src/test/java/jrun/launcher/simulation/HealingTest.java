package jrun.launcher.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import jrun.launcher.cli.UsageException;
import jrun.launcher.runtime.JobRuntime;
import jrun.os.ExitStatus;
import jrun.protocol.spec.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Jobs whose links break, or whose relays are lost. The oracle checks that every byte of input and output, every packet
 * and every fence's answer arrives once and in order, and that no packet comes after its sender's departure.
 */
class HealingTest {
    private static final int SEEDS = 60;
    private static final int ROUNDS = 12;

    @ParameterizedTest
    @EnumSource
    void aGlitchAtAnyMomentIsInvisible(Glitch glitch) {
        Seeds.each(SEEDS, (seed, random) -> {
            Scenario scenario = Programs.busy(Scenario.anyTree(random));
            Stage stage = List.of(Stage.LAUNCH, Stage.RUNNING, Stage.FINISHING, Stage.CLOSING)
                    .get(random.nextInt(4));
            Timeline.Moment moment =
                    new Simulation(scenario, seed).finish().timeline().anyMomentOf(stage, random);
            Simulation run = new Simulation(scenario, seed).runUntil(moment);

            glitch.strike(run, anyOf(run.cluster().nodes(), random), random);

            assertThat(run.finish().causes()).isEmpty();
            assertThat(run.terminal().said()).allMatch(text -> text.startsWith("a fence has waited"));
        });
    }

    @Test
    void resetsEverywhereAndAllTheTimeAreInvisible() {
        Seeds.each(SEEDS, (seed, random) -> {
            Scenario tree = Scenario.anyTree(random);
            Simulation run = new Simulation(tree.running(chatty(tree.size())), seed);
            for (int i = 0; i < 200; i++) {
                Station station = anyOf(run.cluster().nodes(), random).station();
                run.after(Duration.ofMillis(random.nextInt(20_000)), station::resetConnections);
            }

            assertThat(run.finish().causes()).isEmpty();
        });
    }

    @Test
    void theLaunchersOwnOutageIsInvisible() {
        Seeds.each(SEEDS, (seed, random) -> {
            Scenario tree = Scenario.anyTree(random);
            Simulation run = new Simulation(tree.running(chatty(tree.size())), seed).runUntil(Stage.RUNNING);

            run.launcher().cutOff();
            // So long that a daemon which trusts a connection that works in one direction has no time to dial again.
            run.after(Duration.ofSeconds(27), run.launcher()::reconnect);

            assertThat(run.finish().causes()).isEmpty();
        });
    }

    @Test
    void aCallBackIsTriedAgainUntilItsDeadline() {
        Seeds.each(SEEDS / 4, (seed, random) -> {
            Simulation run = new Simulation(Programs.busy(Scenario.anyTree(random)), seed);

            run.launcher().cutOff();
            run.after(Duration.ofSeconds(20), run.launcher()::reconnect);

            assertThat(run.finish().causes()).isEmpty();
        });
    }

    @Test
    void aResetWhileTheJobIsSuspendedHealsWhenItResumes() {
        Seeds.each(SEEDS / 4, (seed, random) -> {
            Simulation run = new Simulation(Programs.busy(Scenario.anyTree(random)), seed).runUntil(Stage.RUNNING);

            run.signalRuntime(runtime -> runtime.suspend(run.launcher()::freeze));
            run.after(Duration.ofSeconds(5), run.launcher()::resetConnections);
            run.after(Duration.ofMinutes(10), () -> {
                run.launcher().loop().thaw();
                run.signalRuntime(JobRuntime::resume);
            });

            assertThat(run.finish().causes()).isEmpty();
        });
    }

    @Test
    void aPathThatLosesLargePacketsIsNamed() {
        Seeds.each(SEEDS / 4, (seed, random) -> {
            Scenario scenario = Scenario.of(2, false, 1, 64)
                    .running(rank -> List.of(Step.unfinished(5000), Step.work(Duration.ofHours(1))));
            Simulation run = new Simulation(scenario, seed);

            // The launch is lost on its way down, or the output on its way up.
            run.cluster().node(2).station().loseMessagesOver(random.nextBoolean() ? 400 : 4000);

            assertThat(run.finish().status()).isEqualTo(ExitStatus.JRUN_FAILED);
            assertThat(run.messages()).singleElement().asString().contains("n2", "the MTU of eth0 is 1500");
        });
    }

    @ParameterizedTest
    @EnumSource
    void aJobOutlivesTheRelaysOnWhichItHasNoRanks(Fault fault) {
        Seeds.each(SEEDS, (seed, random) -> {
            SimulatedPool pool =
                    new SimulatedPool(Scenario.of(7 + random.nextInt(8), false, 1, 1 + random.nextInt(3)), seed);
            List<Node> nodes = new ArrayList<>(pool.run().cluster().nodes());
            Collections.shuffle(nodes.subList(0, 5), random);
            List<Node> victims = nodes.subList(0, 1 + random.nextInt(3));
            List<Node> others = nodes.subList(victims.size(), nodes.size());
            SimulatedJob job = submitOn(others, pool);

            for (Node victim : victims) {
                pool.run()
                        .after(Duration.ofMillis(random.nextInt(1 << random.nextInt(14))), () -> fault.strike(victim));
            }
            pool.run()
                    .after(
                            Duration.ofMillis(random.nextInt(5000)),
                            () -> Glitch.MANY_RESETS.strike(pool.run(), anyOf(others, random), random));
            pool.run().runUntil(() -> job.hasEnded() && pool.lostHosts().size() >= victims.size());
            SimulatedJob later = submitOn(others, pool);
            pool.finish();

            assertThat(pool.lostHosts())
                    .containsExactlyInAnyOrderElementsOf(
                            victims.stream().map(Node::host).toList());
            assertThat(job.causes()).isEmpty();
            assertThat(later.causes()).isEmpty();
        });
    }

    @Test
    void aRelayThatIsDroppedWhileItIsWellLeavesAndItsChildrenStay() {
        Seeds.each(SEEDS / 4, (seed, random) -> {
            SimulatedPool pool = new SimulatedPool(Scenario.of(5, false, 1, 1), seed);
            List<Node> nodes = pool.run().cluster().nodes();
            SimulatedJob job = submitOn(nodes.subList(3, 5), pool);
            pool.run().runUntil(() -> job.launch().isPresent());
            int relay = 1 + random.nextInt(3);

            pool.run().signalRuntime(runtime -> runtime.cluster().drop(relay, "it is not wanted"));
            pool.run().runUntil(() -> job.hasEnded() && !nodes.get(relay - 1).hasDaemonRunning());
            pool.finish();

            assertThat(job.causes()).isEmpty();
            assertThat(pool.lostHosts()).containsExactly("n" + relay);
        });
    }

    private static SimulatedJob submitOn(List<Node> nodes, SimulatedPool pool) throws UsageException {
        String hosts = String.join(",", nodes.stream().map(Node::host).toList());
        return pool.submit(nodes.size(), chatty(nodes.size()), "-H", hosts);
    }

    /** Something is always under way, and the last packets are sent just before their ranks leave. */
    private static IntFunction<List<Step>> chatty(int size) {
        return rank -> {
            List<Step> steps = new ArrayList<>(List.of(Step.join()));
            for (int round = 1; round <= ROUNDS; round++) {
                int next = (rank + round) % size;
                steps.addAll(List.of(Step.print(Stream.STDOUT, 3, 80), Step.put("key " + round), Step.fence()));
                steps.addAll(List.of(Step.get(next, "key " + round), Step.send(next, 3)));
                steps.add(Step.receive(Math.floorMod(rank - round, size), 3));
            }
            return steps;
        };
    }

    private static Node anyOf(List<Node> nodes, Random random) {
        return nodes.get(random.nextInt(nodes.size()));
    }
}
