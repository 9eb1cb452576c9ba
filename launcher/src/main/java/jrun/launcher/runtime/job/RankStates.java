package jrun.launcher.runtime.job;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import jrun.launcher.text.Folding;
import jrun.protocol.RankStatus.State;

/** Which ranks are in which state. */
public final class RankStates {
    private RankStates() {}

    /** An indented line for each of the states to be shown that some rank is in, each after a newline. */
    public static String of(JobView view, Predicate<State> shown) {
        Map<String, List<JobView.Location>> locationsByLabel = new LinkedHashMap<>();
        for (JobView.Rank rank : view.ranks()) {
            if (shown.test(rank.status().state())) {
                locationsByLabel
                        .computeIfAbsent(label(rank.status().state()), label -> new ArrayList<>())
                        .add(new JobView.Location(rank.status().rank(), rank.host()));
            }
        }
        if (!view.silent().isEmpty()) {
            locationsByLabel.put("no answer from the daemon", view.silent());
        }
        StringBuilder text = new StringBuilder();
        locationsByLabel.forEach((label, locations) -> text.append("\n  " + where(locations) + ": " + label));
        return text.toString();
    }

    /** All the states, and then the stacks, as the end of a message. */
    public static String withStacks(JobView view) {
        StringBuilder text = new StringBuilder(of(view, any -> true));
        Stream.concat(Stream.of(Deadlock.describe(view)).filter(found -> !found.isEmpty()), Stacks.of(view).stream())
                .forEach(stack -> text.append('\n').append(stack.indent(2).stripTrailing()));
        return text.toString();
    }

    /** Such as {@code ranks 0-3 on n[1-2]}. */
    static String where(List<JobView.Location> locations) {
        return Folding.ranks(locations.stream().map(JobView.Location::rank).toList()) + " on "
                + Folding.hosts(locations.stream().map(JobView.Location::host).toList());
    }

    private static String label(State state) {
        return switch (state) {
            case STARTING -> "starting";
            case RUNNING -> "running, not finalized";
            case IN_FENCE -> "in a fence";
            case FINALIZED -> "finalized, still running";
            case EXITED -> "exited";
        };
    }
}
