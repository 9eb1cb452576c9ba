package jrun.launcher.runtime.job;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Consumer;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;

/**
 * Puts ranks' failures in the order of cause and effect. A rank that throws leaves the job first and exits a little
 * later, and in between, another may fail because it has left. So failures count in the order in which their ranks
 * left, and one is held back for a moment while a rank that left before it has yet to exit.
 */
final class FailureOrder {
    private static final Duration HOLD = Duration.ofSeconds(1);

    private final EventLoop loop;
    private final Consumer<Cause> ordered;
    private final Map<Integer, Integer> turnByRank = new HashMap<>();
    private final TreeSet<Integer> turnsOfTheLiving = new TreeSet<>();
    private final List<Failure> held = new ArrayList<>();
    private Timer hold = Timer.NONE;

    FailureOrder(EventLoop loop, Consumer<Cause> ordered) {
        this.loop = loop;
        this.ordered = ordered;
    }

    void onDeparted(int rank) {
        if (!turnByRank.containsKey(rank)) {
            turnsOfTheLiving.add(turnOf(rank));
        }
    }

    void onFailure(int rank, Cause cause) {
        if (held.isEmpty()) {
            hold = loop.schedule(HOLD, this::settle);
        }
        held.add(new Failure(turnOf(rank), cause));
        onEnded(rank);
    }

    void onEnded(int rank) {
        turnsOfTheLiving.remove(turnOf(rank));
        for (Failure failure : held) {
            if (turnsOfTheLiving.lower(failure.turn) == null) {
                settle();
                return;
            }
        }
    }

    /** Passes on all that is held. */
    void settle() {
        hold.cancel();
        if (!held.isEmpty()) {
            List<Failure> failures = new ArrayList<>(held);
            held.clear();
            failures.sort(Comparator.comparingInt(Failure::turn));
            failures.forEach(failure -> ordered.accept(failure.cause));
        }
    }

    private int turnOf(int rank) {
        turnByRank.putIfAbsent(rank, turnByRank.size());
        return turnByRank.get(rank);
    }

    private record Failure(int turn, Cause cause) {}
}
