package jrun.testbed.soak;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import jrun.testbed.soak.Trial.Outcome;
import jrun.testbed.soak.Trial.Verdict;

/** {@code Soak JOBS SEED}: job k has the seed SEED + k, so {@code testbed/soak 1 SEED+k} repeats it alone. */
public final class Soak {
    /** Most of a job is waiting, so several run at once, each in a cluster of its own. */
    private static final int AT_ONCE = 4;

    private Soak() {}

    public static void main(String[] args) throws InterruptedException, ExecutionException {
        int jobs = Integer.parseInt(args[0]);
        long firstSeed = Long.parseLong(args[1]);
        ExecutorService workers = Executors.newFixedThreadPool(AT_ONCE);
        List<Trial> trials = LongStream.range(firstSeed, firstSeed + jobs)
                .mapToObj(Trial::of)
                .toList();
        List<Future<Verdict>> verdicts =
                trials.stream().map(trial -> workers.submit(trial::run)).toList();
        workers.shutdown();

        Map<Fault, List<Outcome>> outcomes = new EnumMap<>(Fault.class);
        for (int job = 0; job < jobs; job++) {
            Trial trial = trials.get(job);
            Verdict verdict = verdicts.get(job).get();
            outcomes.computeIfAbsent(trial.fault(), fault -> new ArrayList<>()).add(verdict.outcome());
            System.err.println("seed " + (firstSeed + job) + ": " + verdict.outcome() + " " + trial);
            System.err.print(verdict.evidence().indent(4));
        }

        List<Outcome> all = outcomes.values().stream().flatMap(List::stream).toList();
        System.out.printf(
                "%d jobs from seed %d: %d pools, %d with --max-restarts, %d with --encrypt%n",
                jobs,
                firstSeed,
                trials.stream().filter(Trial::pooled).count(),
                trials.stream().filter(Trial::restarts).count(),
                trials.stream().filter(Trial::encrypted).count());
        printRow("fault", "jobs", "hangs", "leftovers", "wrong status", "two attempts");
        outcomes.forEach((fault, ofFault) ->
                printCounts(fault.name().toLowerCase(Locale.ROOT).replace('_', ' '), ofFault));
        printCounts("all", all);
        System.exit(Collections.frequency(all, Outcome.CLEAN) == jobs ? 0 : 1);
    }

    private static void printCounts(String name, List<Outcome> outcomes) {
        printRow(
                name,
                outcomes.size(),
                Collections.frequency(outcomes, Outcome.HANG),
                Collections.frequency(outcomes, Outcome.LEFTOVER),
                Collections.frequency(outcomes, Outcome.WRONG_STATUS),
                Collections.frequency(outcomes, Outcome.OVERLAP));
    }

    private static void printRow(Object... cells) {
        System.out.printf("%-16s %5s %6s %10s %13s %13s%n", cells);
    }
}
