package jrun.launcher.runtime.job;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import jrun.launcher.text.Folding;
import jrun.protocol.MpiWait;
import jrun.protocol.RankStatus;

/**
 * Finds the Java ranks that wait in MPI only for each other, or for ranks that have ended.
 *
 * <p>Each rank has described its wait at a moment of its own. A frame that was under way between two of them shows as
 * a difference in their counts, and might end a wait; so those ranks, and all that wait for them, are left out.
 */
public final class Deadlock {
    private static final int MAX_LINES = 12;

    private Deadlock() {}

    /** Empty if there is none. */
    public static Set<Integer> ranksIn(JobView view) {
        Map<Integer, MpiWait> stuck = new TreeMap<>();
        Set<Integer> ended = new HashSet<>();
        for (JobView.Rank rank : view.ranks()) {
            RankStatus status = rank.status();
            status.waiting()
                    .filter(wait -> !wait.awaited().isEmpty())
                    .ifPresent(wait -> stuck.put(status.rank(), wait));
            if (status.state() == RankStatus.State.EXITED || status.state() == RankStatus.State.FINALIZED) {
                ended.add(status.rank());
            }
        }
        Map<Integer, List<Integer>> waitersOf = new HashMap<>();
        Deque<Integer> hopeful = new ArrayDeque<>();
        stuck.forEach((rank, wait) -> {
            wait.awaited()
                    .forEach(other -> waitersOf
                            .computeIfAbsent(other, first -> new ArrayList<>())
                            .add(rank));
            // A rank finds out for itself that all whom it waits for have ended.
            if (ended.containsAll(wait.awaited())
                    || !wait.awaited().stream()
                            .allMatch(other -> ended.contains(other) || isQuiet(stuck, rank, other))) {
                hopeful.add(rank);
            }
        });
        while (!hopeful.isEmpty()) {
            int rank = hopeful.remove();
            if (stuck.remove(rank) != null) {
                hopeful.addAll(waitersOf.getOrDefault(rank, List.of()));
            }
        }
        return stuck.keySet();
    }

    /** A paragraph, or nothing if there is no deadlock. */
    public static String describe(JobView view) {
        Set<Integer> ranks = ranksIn(view);
        return ranks.isEmpty() ? "" : "deadlock: no message can end these waits:" + waits(view, ranks::contains);
    }

    /** An indented line for each different wait of these ranks, each after a newline. */
    static String waits(JobView view, IntPredicate shown) {
        Map<String, List<Integer>> ranksByWait = new LinkedHashMap<>();
        for (JobView.Rank rank : view.ranks()) {
            rank.status()
                    .waiting()
                    .filter(wait -> shown.test(rank.status().rank()))
                    .ifPresent(wait -> ranksByWait
                            .computeIfAbsent(wait.what(), first -> new ArrayList<>())
                            .add(rank.status().rank()));
        }
        StringBuilder text = new StringBuilder();
        ranksByWait.entrySet().stream()
                .limit(MAX_LINES)
                .forEach(wait -> text.append("\n  " + Folding.ranks(wait.getValue())
                        + (wait.getValue().size() == 1 ? " waits for " : " wait for ") + wait.getKey()));
        return text
                + (ranksByWait.size() > MAX_LINES
                        ? "\n  and " + (ranksByWait.size() - MAX_LINES) + " other waits, which jrun --ps lists"
                        : "");
    }

    /** Whether the other waits too, and nothing was under way between the two. */
    private static boolean isQuiet(Map<Integer, MpiWait> stuck, int rank, int other) {
        if (!stuck.containsKey(other)) {
            return false;
        }
        MpiWait.Traffic there = traffic(Objects.requireNonNull(stuck.get(rank)), other);
        MpiWait.Traffic back = traffic(stuck.get(other), rank);
        return there.sent() == back.received() && back.sent() == there.received();
    }

    private static MpiWait.Traffic traffic(MpiWait wait, int other) {
        return wait.traffic().stream()
                .filter(each -> each.rank() == other)
                .findFirst()
                .orElse(new MpiWait.Traffic(other, 0, 0));
    }
}
