package jrun.launcher.job;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import jrun.daemon.message.JobOrder;
import jrun.daemon.message.JobReport;
import jrun.daemon.message.RankStatus;
import jrun.launcher.report.Folding;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;

/** Asks every daemon what its ranks are doing, and puts the answers in words. */
final class Census {
    private static final Duration DEADLINE = Duration.ofSeconds(2);

    private final Crew crew;
    private final EventLoop loop;
    private final Map<Integer, Round> rounds = new HashMap<>();
    private int nextRound;

    Census(Crew crew, EventLoop loop) {
        this.crew = crew;
        this.loop = loop;
    }

    /** A line for each state that some rank is in. */
    void take(Consumer<String> then) {
        ask(round -> then.accept(round.describe(true)));
    }

    /** Says nothing if the fence has completed in the meantime. */
    void explainFence(Duration waited, Consumer<String> then) {
        ask(round -> {
            String missing = round.describe(false);
            if (round.states.containsValue(RankStatus.State.IN_FENCE) && !missing.isEmpty()) {
                then.accept("a fence has waited " + Folding.duration(waited) + "; these ranks are missing:" + missing);
            }
        });
    }

    /** Says nothing unless some ranks have finalized and others have not. */
    void explainFinalize(Duration waited, Consumer<String> then) {
        ask(round -> {
            if (round.states.containsValue(RankStatus.State.RUNNING)
                    || round.states.containsValue(RankStatus.State.IN_FENCE)) {
                then.accept("some ranks finalized " + Folding.duration(waited) + " ago, and others have not:"
                        + round.describe(true));
            }
        });
    }

    void onAnswer(int daemon, JobReport.Census answer) {
        Round round = rounds.get(answer.census());
        if (round != null && round.silent.remove(daemon)) {
            answer.ranks().forEach(status -> round.states.put(status.rank(), status.state()));
            if (round.silent.isEmpty()) {
                finish(answer.census());
            }
        }
    }

    private void ask(Consumer<Round> then) {
        int number = nextRound++;
        rounds.put(number, new Round(then, loop.schedule(DEADLINE, () -> finish(number))));
        crew.tellAll(new JobOrder.TakeCensus(crew.job(), number));
    }

    private void finish(int number) {
        Round round = rounds.remove(number);
        if (round != null) {
            round.deadline.cancel();
            round.then.accept(round);
        }
    }

    private static String label(RankStatus.State state) {
        return switch (state) {
            case STARTING -> "starting";
            case RUNNING -> "running, not finalized";
            case IN_FENCE -> "in a fence";
            case FINALIZED -> "finalized, still running";
            case EXITED -> "exited";
        };
    }

    private final class Round {
        private final Consumer<Round> then;
        private final Timer deadline;
        private final Set<Integer> silent = new HashSet<>(crew.active());
        private final Map<Integer, RankStatus.State> states = new TreeMap<>();

        Round(Consumer<Round> then, Timer deadline) {
            this.then = then;
            this.deadline = deadline;
        }

        String describe(boolean includeFenced) {
            Map<String, List<Integer>> ranksByLabel = new LinkedHashMap<>();
            states.forEach((rank, state) -> {
                if (includeFenced || state != RankStatus.State.IN_FENCE) {
                    ranksByLabel
                            .computeIfAbsent(label(state), label -> new ArrayList<>())
                            .add(rank);
                }
            });
            for (int daemon : silent) {
                ranksByLabel
                        .computeIfAbsent("no answer from the daemon", label -> new ArrayList<>())
                        .addAll(crew.ranksOf(daemon));
            }
            StringBuilder text = new StringBuilder();
            ranksByLabel.forEach((label, ranks) -> text.append("\n  " + Folding.ranks(ranks) + " on "
                    + Folding.hosts(ranks.stream().map(crew::hostOfRank).toList()) + ": " + label));
            return text.toString();
        }
    }
}
