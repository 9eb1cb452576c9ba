package jrun.launcher.simulation;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import jrun.os.Signal;
import jrun.protocol.spec.Stream;

/** What the ranks of a scenario do. */
final class Programs {
    /** Longer than anything that the launcher waits for before it acts on a time limit. */
    private static final Duration WORK = Duration.ofSeconds(5);

    private static final int PACKETS = 3;

    private Programs() {}

    /** A bit of everything, twice: output, wire-up and messages round a ring. It ends well, in an unfinished line. */
    static List<Step> busy(int rank, int size) {
        int next = (rank + 1) % size;
        int previous = (rank + size - 1) % size;
        List<Step> steps = new ArrayList<>(List.of(Step.join()));
        if (rank % 5 == 1) {
            steps.add(Step.forkStray());
        }
        if (rank % 4 == 2) {
            steps.add(Step.ignore(Signal.TERM));
        }
        for (String key : List.of("first", "second")) {
            steps.addAll(List.of(
                    Step.print(Stream.STDOUT, 5, 80),
                    Step.send(next, PACKETS),
                    Step.put(key),
                    Step.fence(),
                    Step.get(next, key),
                    Step.get(size - 1 - rank, key),
                    Step.receive(previous, PACKETS),
                    Step.work(WORK)));
        }
        steps.addAll(List.of(Step.readInput(), Step.print(Stream.STDERR, 1, 80), Step.unfinished(2)));
        return steps;
    }

    static Scenario busy(Scenario scenario) {
        return busy(scenario, rank -> List.of());
    }

    static Scenario busy(Scenario scenario, IntFunction<List<Step>> ending) {
        return scenario.withInput(20_000).running(rank -> {
            List<Step> steps = busy(rank, scenario.size());
            steps.addAll(ending.apply(rank));
            return steps;
        });
    }

    /** All are busy and then meet in a last fence, except the culprit, which does this. */
    static Scenario spoiled(Scenario scenario, int culprit, Step... ending) {
        return busy(scenario, rank -> rank == culprit ? List.of(ending) : List.of(Step.fence()));
    }
}
