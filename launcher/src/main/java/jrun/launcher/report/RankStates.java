package jrun.launcher.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import jrun.daemon.message.RankStatus.State;
import jrun.launcher.job.JobView;

/** Which ranks are in which state. */
public final class RankStates {
    private RankStates() {}

    /** An indented line for each of the states to be shown that some rank is in, each after a newline. */
    public static String of(JobView view, Predicate<State> shown) {
        Map<String, List<JobView.Seat>> seatsByLabel = new LinkedHashMap<>();
        for (JobView.Rank rank : view.ranks()) {
            if (shown.test(rank.status().state())) {
                seatsByLabel
                        .computeIfAbsent(label(rank.status().state()), label -> new ArrayList<>())
                        .add(new JobView.Seat(rank.status().rank(), rank.host()));
            }
        }
        if (!view.silent().isEmpty()) {
            seatsByLabel.put("no answer from the daemon", view.silent());
        }
        StringBuilder text = new StringBuilder();
        seatsByLabel.forEach((label, seats) -> text.append("\n  " + where(seats) + ": " + label));
        return text.toString();
    }

    /** Such as {@code ranks 0-3 on n[1-2]}. */
    static String where(List<JobView.Seat> seats) {
        return Folding.ranks(seats.stream().map(JobView.Seat::rank).toList()) + " on "
                + Folding.hosts(seats.stream().map(JobView.Seat::host).toList());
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
