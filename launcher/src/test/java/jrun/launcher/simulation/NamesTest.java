package jrun.launcher.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import jrun.daemon.wireup.WireUp;
import jrun.launcher.cli.UsageException;
import jrun.launcher.runtime.job.CauseText;
import jrun.protocol.FenceId;
import jrun.protocol.ProcessId;
import jrun.protocol.ProcessSet;
import jrun.protocol.Reply;
import jrun.protocol.Request;
import jrun.protocol.spec.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Published names, and the connections that they lead to, among the jobs of a pool. */
class NamesTest {
    private static final int SEEDS = 15;
    private static final Duration LONG = Duration.ofMinutes(10);

    private final List<String> heard = new ArrayList<>();

    @Test
    void aLookUpWaitsForItsNameAndIsNamedWhileItDoes() {
        Seeds.each(SEEDS, (seed, random) -> {
            SimulatedPool pool = open(seed, random);
            SimulatedJob client =
                    pool.submit(1, rank -> List.of(lookUp("a", LONG), lookUp("b", Duration.ofSeconds(9))));
            pool.submit(
                    1,
                    rank -> List.of(
                            Step.work(Duration.ofMinutes(1)), publish("a", "1", false, false), Step.work(LONG)));
            pool.finish();

            assertThat(heard).containsExactlyInAnyOrder("done", "1", "TIMED_OUT");
            assertThat(client.terminal().said())
                    .singleElement()
                    .asString()
                    .matches("rank 0 on \\w+ has waited 30s for a");
        });
    }

    @Test
    void aNameGoesWithItsOwnerWhoseJobRunsOn() {
        Seeds.each(SEEDS, (seed, random) -> {
            SimulatedPool pool = open(seed, random);
            Step twice = publish("a", "1", false, false);
            pool.submit(
                    2,
                    rank -> rank == 0
                            ? List.of(twice, twice, Step.work(Duration.ofMinutes(1)))
                            : List.of(Step.work(LONG)));
            pool.submit(
                    1,
                    rank -> List.of(
                            Step.work(Duration.ofSeconds(30)),
                            lookUp("a", Duration.ZERO),
                            ask(new Request.Unpublish(Optional.of("a"))),
                            Step.work(Duration.ofMinutes(1)),
                            lookUp("a", Duration.ZERO)));
            pool.finish();

            assertThat(heard).containsExactly("done", "DUPLICATE", "1", "NOT_FOUND", "NOT_FOUND");
        });
    }

    @Test
    void aNameMayBeForOneJobOrForOneLookUp() {
        Seeds.each(SEEDS, (seed, random) -> {
            SimulatedPool pool = open(seed, random);
            pool.submit(
                    1,
                    rank -> List.of(
                            publish("own", "1", true, false),
                            publish("turns", "2", false, true),
                            publish("turns", "3", false, true),
                            lookUp("own", Duration.ZERO),
                            Step.work(LONG)));
            Step turn = lookUp("turns", Duration.ZERO);
            pool.submit(
                    1,
                    rank -> List.of(Step.work(Duration.ofMinutes(1)), lookUp("own", Duration.ZERO), turn, turn, turn));
            pool.finish();

            assertThat(heard).containsExactly("done", "done", "done", "1", "NOT_FOUND", "2", "3", "NOT_FOUND");
        });
    }

    @Test
    void aJobsNamesHaveALimitAndGiveTheirRoomBack() {
        Seeds.each(1, (seed, random) -> {
            SimulatedPool pool = open(seed, random);
            String large = "x".repeat(4 << 20);
            List<Step> steps = new ArrayList<>();
            List.of("a", "b", "c", "d").forEach(name -> steps.add(publish(name, large, false, false)));
            steps.addAll(List.of(ask(new Request.Unpublish(Optional.empty())), publish("d", large, false, false)));
            pool.submit(1, rank -> steps);
            pool.finish();

            assertThat(heard).containsExactly("done", "done", "done", "OVER_LIMIT", "done", "done");
        });
    }

    @ParameterizedTest
    @CsvSource({"0, 7, 'a job that is connected to this one has failed (/bin/true): rank 0 on '", "1, 0, ''"})
    void aFailureEndsAConnectedJobAndNotOneThatHasParted(int way, int status, String words) {
        Seeds.each(SEEDS, (seed, random) -> {
            SimulatedPool pool = open(seed, random);
            List<SimulatedJob> jobs = pool.run().world().jobs();
            List<Step> both = new ArrayList<>(List.of(
                    Step.until(() -> jobs.stream().allMatch(job -> job.launch().isPresent())),
                    fence(FenceId.Purpose.CONNECT)));
            if (way > 0) {
                both.add(fence(FenceId.Purpose.DISCONNECT));
            }
            List<Step> survivor = new ArrayList<>(both);
            for (int i = 0; i < 9; i++) {
                survivor.addAll(List.of(Step.work(Duration.ofSeconds(60)), Step.print(Stream.STDOUT, 1, 9)));
            }
            both.add(Step.exit(7));
            SimulatedJob first = pool.submit(1, rank -> survivor);
            pool.submit(1, rank -> both);
            pool.finish();

            assertThat(first.status()).isEqualTo(status);
            assertThat(String.join("", CauseText.of(first.causes()))).startsWith(words);
        });
    }

    private SimulatedPool open(long seed, Random random) throws UsageException {
        heard.clear();
        return new SimulatedPool(Scenario.of(4, random.nextBoolean(), 1, 1 + random.nextInt(3)), seed);
    }

    private Step publish(String name, String value, boolean jobOnly, boolean once) {
        return ask(new Request.Publish(name, new Request.Datum(0, value.getBytes(UTF_8)), jobOnly, once));
    }

    private Step lookUp(String name, Duration patience) {
        return ask(new Request.Lookup(name, patience, "for " + name));
    }

    private Step ask(Request request) {
        return Step.ask(request, reply -> {
            if (reply instanceof Reply.Found found) {
                heard.add(new String(found.value().bytes(), UTF_8));
            } else {
                heard.add(
                        reply instanceof Reply.Refused refused
                                ? refused.reason().name()
                                : "done");
            }
        });
    }

    private static Step fence(FenceId.Purpose purpose) {
        FenceId id = new FenceId(ProcessSet.of(List.of(new ProcessId(1, 0), new ProcessId(2, 0))), purpose, "");
        return rank -> rank.wireUp()
                .enterFence(
                        0, id, WireUp.NO_ATTACHMENT, rank.wireUp().failures().waiter(release -> rank.proceed()));
    }
}
