package jrun.launcher.runtime.job;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import jrun.launcher.text.Folding;
import jrun.protocol.NodeView;
import jrun.protocol.NodeView.RankThread;

/** Each distinct stack once, the rarest first, so that the one stuck rank among a thousand stands out. */
public final class Stacks {
    private static final int MAX_WAITS_SHOWN = 8;
    private static final int MAX_NAMES_SHOWN = 3;

    private Stacks() {}

    /** One paragraph for each stack, and then one for each piece of advice on those that are missing. */
    public static List<String> of(JobView view) {
        Map<List<String>, List<RankThread>> threadsByFrames = new LinkedHashMap<>();
        for (NodeView.Stack stack : view.stacks()) {
            threadsByFrames
                    .computeIfAbsent(stack.frames(), frames -> new ArrayList<>())
                    .addAll(stack.threads());
        }
        Map<Integer, String> hosts = new HashMap<>();
        view.ranks().forEach(rank -> hosts.put(rank.status().rank(), rank.host()));
        List<Group> groups = new ArrayList<>();
        threadsByFrames.forEach((frames, threads) -> {
            threads.sort(Comparator.comparingInt(RankThread::rank));
            groups.add(new Group(
                    frames,
                    threads,
                    new TreeSet<>(threads.stream().map(RankThread::rank).toList())));
        });
        groups.sort(Comparator.<Group>comparingInt(group -> group.ranks.size())
                .thenComparing(Group::isInCollective)
                .thenComparing(group -> group.ranks.first()));
        List<String> paragraphs = new ArrayList<>();
        groups.forEach(group -> paragraphs.add(describe(group, hosts)));
        view.advice().forEach((text, where) -> paragraphs.add(Folding.hosts(where) + ": " + text));
        return paragraphs;
    }

    /** The ranks that are running but gave no stack, or nothing if there are none. */
    public static String missing(JobView view) {
        TreeSet<Integer> dumped = new TreeSet<>();
        view.stacks().forEach(stack -> stack.threads().forEach(thread -> dumped.add(thread.rank())));
        List<JobView.Location> locations = new ArrayList<>(view.silent());
        for (JobView.Rank rank : view.ranks()) {
            if (rank.status().isAlive() && !dumped.contains(rank.status().rank())) {
                locations.add(new JobView.Location(rank.status().rank(), rank.host()));
            }
        }
        return locations.isEmpty()
                ? ""
                : RankStates.where(locations) + ": no stacks (a script, stopped, or no answer in time)";
    }

    private static String describe(Group group, Map<Integer, String> hosts) {
        List<JobView.Location> locations = group.ranks.stream()
                .map(rank -> new JobView.Location(rank, hosts.getOrDefault(rank, "?")))
                .toList();
        List<String> names = group.threads.stream()
                .map(thread -> '"' + thread.thread() + '"')
                .distinct()
                .toList();
        StringBuilder text = new StringBuilder(RankStates.where(locations))
                .append(names.size() == 1 ? ", thread " : ", threads ")
                .append(String.join(", ", names.subList(0, Math.min(names.size(), MAX_NAMES_SHOWN))))
                .append(names.size() > MAX_NAMES_SHOWN ? ", ...:" : ":");
        Map<String, List<Integer>> ranksByWait = new LinkedHashMap<>();
        group.threads.stream()
                .filter(thread -> !thread.waitsFor().isEmpty())
                .forEach(thread -> ranksByWait
                        .computeIfAbsent(thread.waitsFor(), wait -> new ArrayList<>())
                        .add(thread.rank()));
        ranksByWait.entrySet().stream()
                .limit(MAX_WAITS_SHOWN)
                .forEach(wait ->
                        text.append("\n  " + Folding.ranks(wait.getValue()) + ": waiting for " + wait.getKey()));
        if (ranksByWait.size() > MAX_WAITS_SHOWN) {
            text.append("\n  and " + (ranksByWait.size() - MAX_WAITS_SHOWN) + " other waits");
        }
        group.frames.forEach(frame -> text.append("\n    at ").append(frame));
        return text.toString();
    }

    private record Group(List<String> frames, List<RankThread> threads, TreeSet<Integer> ranks) {
        /** Such ranks are most likely waiting for the one that is stuck. */
        boolean isInCollective() {
            return !frames.isEmpty()
                    && frames.get(0).matches("(?i)mpi_(barrier|bcast|all|reduce|gather|scatter|finalize).*");
        }
    }
}
