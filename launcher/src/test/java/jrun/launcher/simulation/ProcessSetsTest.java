package jrun.launcher.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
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
import jrun.daemon.wireup.WireUp;
import jrun.launcher.cli.UsageException;
import jrun.protocol.FenceId;
import jrun.protocol.ProcessId;
import jrun.protocol.ProcessSet;
import jrun.rml.Countdown;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Fences and messages among any processes of a pool. Three jobs are spread over its hosts, and share them. */
class ProcessSetsTest {
    private static final int SEEDS = 20;
    private static final int JOBS = 3;
    private static final int ROUNDS = 3;

    private final Map<ProcessId, List<Step>> programs = new HashMap<>();
    private final Map<ProcessId, String> failures = new HashMap<>();
    private final Map<String, Integer> entrants = new HashMap<>();
    private final List<ProcessId> all = new ArrayList<>();
    private Scenario hosts;

    @Test
    void overlappingSetsEachWaitForTheirOwnMembersAndShareTheirEntries() {
        Seeds.each(SEEDS, (seed, random) -> {
            begin(random);
            List<List<ProcessId>> sets =
                    List.of(anySet(random), anySet(random), all.subList(0, all.size() / JOBS), all);
            for (int round = 0; round < ROUNDS; round++) {
                for (int i = 0; i < sets.size(); i++) {
                    List<ProcessId> set = sets.get(i);
                    String key = round + "/" + i;
                    for (ProcessId member : set) {
                        add(member, Step.work(Duration.ofMillis(random.nextInt(500))), Step.put(key), fence(key, set));
                        set.forEach(owner -> add(member, Step.get(owner, key)));
                    }
                }
            }

            assertThat(run(seed)).allMatch(job -> job.causes().isEmpty());
            assertThat(failures).isEmpty();
        });
    }

    /** As the threads of a rank are. Each member enters them in an order of its own. */
    @Test
    void fencesThatDifferInTheirTagAreOpenSideBySideAndHaveTheirOwnAttachmentsAndNumbers() {
        Seeds.each(SEEDS, (seed, random) -> {
            begin(random);
            List<ProcessId> set = anySet(random);
            Map<String, Set<Integer>> numbers = new HashMap<>();
            for (ProcessId member : set) {
                List<String> tags = new ArrayList<>(List.of("a", "b", "c"));
                Collections.shuffle(tags, random);
                add(member, rank -> {
                    Runnable oneReleased = Countdown.of(tags.size(), rank::proceed);
                    for (String tag : tags) {
                        FenceId id = new FenceId(ProcessSet.of(set), FenceId.Purpose.PLAIN, tag);
                        rank.wireUp()
                                .enterFence(
                                        rank.number(),
                                        id,
                                        tag.getBytes(UTF_8),
                                        rank.wireUp().failures().waiter(release -> {
                                            assertThat(release.attachments())
                                                    .hasSameSizeAs(set)
                                                    .containsOnly(tag.getBytes(UTF_8));
                                            numbers.computeIfAbsent(tag, first -> new HashSet<>())
                                                    .add(release.group());
                                            oneReleased.run();
                                        }));
                    }
                });
            }

            assertThat(run(seed)).allMatch(job -> job.causes().isEmpty());
            assertThat(numbers.values()).hasSize(3).doesNotHaveDuplicates().allMatch(agreed -> agreed.size() == 1);
        });
    }

    @Test
    void packetsBetweenJobsArriveInOrder() {
        Seeds.each(SEEDS, (seed, random) -> {
            begin(random);
            List<ProcessId> ring = new ArrayList<>(all);
            Collections.shuffle(ring, random);
            for (int i = 0; i < ring.size(); i++) {
                ProcessId from = ring.get((i + ring.size() - 1) % ring.size());
                add(ring.get(i), Step.send(ring.get((i + 1) % ring.size()), 5), rank -> rank.receive(from, 5));
            }

            assertThat(run(seed)).allMatch(job -> job.causes().isEmpty());
        });
    }

    @Test
    void aMemberThatLeavesFailsTheFenceOfItsSetAndNoOther() {
        Seeds.each(SEEDS, (seed, random) -> {
            begin(random);
            List<ProcessId> set = anySet(random);
            ProcessId leaver = set.get(0);
            List<ProcessId> rest =
                    all.stream().filter(process -> !process.equals(leaver)).toList();
            add(leaver, Step.work(Duration.ofMillis(random.nextInt(1000))));
            set.subList(1, set.size())
                    .forEach(member ->
                            add(member, Step.work(Duration.ofMillis(random.nextInt(1000))), fence("with", set)));
            rest.forEach(member -> add(member, fence("without", rest)));

            assertThat(run(seed)).allMatch(job -> job.causes().isEmpty());
            assertThat(failures).containsOnlyKeys(set.subList(1, set.size()));
            assertThat(failures.values()).allMatch(reason -> reason.contains("rank " + leaver.rank() + " on "));
        });
    }

    @Test
    void aStalledFenceNamesOnlyItsOwnMissingMembers() {
        Seeds.each(SEEDS, (seed, random) -> {
            begin(random);
            List<ProcessId> set = all.subList(0, 2);
            all.subList(1, all.size()).forEach(process -> add(process, Step.work(Duration.ofMinutes(5))));
            set.forEach(member -> add(member, fence("late", set)));

            assertThat(run(seed).get(0).terminal().said())
                    .singleElement()
                    .asString()
                    .matches("a fence has waited 30s; these ranks are missing:\n"
                            + "  rank 1 on \\w+: running, not finalized");
        });
    }

    @ParameterizedTest
    @CsvSource({"9, 0, job 9 is not running", "2, 99, job 2 has no rank 99"})
    void aSetWithNoSuchProcessIsRefused(int job, int rank, String reason) {
        Seeds.each(1, (seed, random) -> {
            begin(random);
            all.forEach(process -> add(process, Step.work(Duration.ofSeconds(process.job()))));
            add(all.get(0), fence("unknown", List.of(all.get(0), new ProcessId(job, rank))));

            run(seed);

            assertThat(failures).containsExactly(Map.entry(all.get(0), "the fence cannot complete: " + reason));
        });
    }

    @Test
    void aSetThatWasRefusedIsAskedForAgain() {
        Seeds.each(1, (seed, random) -> {
            hosts = Scenario.of(2, false, 2, 64);
            SimulatedPool pool = new SimulatedPool(hosts, seed);
            List<SimulatedJob> jobs = pool.run().world().jobs();
            Step both = fence("again", List.of(new ProcessId(1, 0), new ProcessId(2, 0)));
            Step tooEarly = fence("early", List.of(new ProcessId(1, 0), new ProcessId(2, 0)));
            Step secondLaunched =
                    Step.until(() -> jobs.size() == 2 && jobs.get(1).launch().isPresent());
            pool.submit(1, rank -> List.of(Step.join(), tooEarly, secondLaunched, both));
            pool.run().runUntil(() -> !failures.isEmpty());
            pool.submit(1, rank -> List.of(Step.join(), both));

            pool.finish();

            assertThat(failures).containsOnlyKeys(new ProcessId(1, 0));
            assertThat(entrants).containsEntry("again", 2);
        });
    }

    private void begin(Random random) {
        List.of(programs, failures, entrants).forEach(Map::clear);
        all.clear();
        hosts = Scenario.of(3 + random.nextInt(4), random.nextBoolean(), 2 * JOBS, 1 + random.nextInt(3));
        int size = 3 + random.nextInt(hosts.hosts().size());
        for (int job = 1; job <= JOBS; job++) {
            for (int rank = 0; rank < size; rank++) {
                all.add(new ProcessId(job, rank));
            }
        }
    }

    private List<ProcessId> anySet(Random random) {
        List<ProcessId> shuffled = new ArrayList<>(all);
        Collections.shuffle(shuffled, random);
        return shuffled.subList(0, 2 + random.nextInt(all.size() - 1));
    }

    private void add(ProcessId process, Step... steps) {
        programs.computeIfAbsent(process, key -> new ArrayList<>()).addAll(List.of(steps));
    }

    /** The ranks begin once all jobs are there, with the numbers that they were expected to get. */
    private List<SimulatedJob> run(long seed) throws UsageException {
        SimulatedPool pool = new SimulatedPool(hosts, seed);
        List<SimulatedJob> jobs = pool.run().world().jobs();
        Step allLaunched =
                Step.until(() -> jobs.stream().allMatch(job -> job.launch().isPresent()));
        for (int job = 1; job <= JOBS; job++) {
            int number = job;
            pool.submit(
                    all.size() / JOBS,
                    rank -> {
                        List<Step> steps = new ArrayList<>(List.of(Step.join(), allLaunched));
                        steps.addAll(programs.getOrDefault(new ProcessId(number, rank), List.of()));
                        return steps;
                    },
                    "--map-by",
                    "node");
        }
        pool.finish();
        return jobs;
    }

    /** A rank goes on after a failure too. */
    private Step fence(String name, List<ProcessId> set) {
        return rank -> {
            entrants.merge(name, 1, Integer::sum);
            rank.wireUp()
                    .enterFence(
                            rank.number(), FenceId.over(ProcessSet.of(set)), WireUp.NO_ATTACHMENT, new WireUp.Waiter() {
                                @Override
                                public void onReleased(WireUp.Release release) {
                                    assertThat(entrants.get(name))
                                            .as("members that had entered fence %s", name)
                                            .isEqualTo(set.size());
                                    rank.proceed();
                                }

                                @Override
                                public void onFailed(String reason) {
                                    assertThat(failures.put(rank.id(), reason))
                                            .as("an earlier failure")
                                            .isNull();
                                    rank.proceed();
                                }
                            });
        };
    }
}
