package jrun.testbed.soak;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import jrun.testbed.soak.Trial.Outcome;
import jrun.testbed.soak.Trial.Verdict;

/** {@code Soak JOBS SEED}: job k has the seed SEED + k, so {@code testbed/soak 1 SEED+k} repeats it alone. */
public final class Soak {
    private Soak() {}

    public static void main(String[] args) throws InterruptedException {
        int jobs = Integer.parseInt(args[0]);
        long firstSeed = Long.parseLong(args[1]);
        Map<Fault, List<Outcome>> outcomes = new EnumMap<>(Fault.class);
        for (long seed = firstSeed; seed < firstSeed + jobs; seed++) {
            Trial trial = Trial.of(seed);
            Verdict verdict = trial.run();
            outcomes.computeIfAbsent(trial.fault(), fault -> new ArrayList<>()).add(verdict.outcome());
            System.err.println("seed " + seed + ": " + verdict.outcome() + " " + trial);
            System.err.print(verdict.evidence().indent(4));
        }

        List<Outcome> all = outcomes.values().stream().flatMap(List::stream).toList();
        System.out.println(jobs + " jobs from seed " + firstSeed);
        printRow("fault", "jobs", "hangs", "leftovers", "wrong status");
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
                Collections.frequency(outcomes, Outcome.WRONG_STATUS));
    }

    private static void printRow(Object... cells) {
        System.out.printf("%-16s %5s %6s %10s %13s%n", cells);
    }
}
