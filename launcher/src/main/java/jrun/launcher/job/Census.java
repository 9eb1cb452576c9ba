package jrun.launcher.job;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import jrun.daemon.message.JobOrder;
import jrun.daemon.message.JobReport;
import jrun.daemon.message.NodeView;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;

/** Asks every daemon what its ranks are doing. Each answers for itself, so a frozen one cannot hold up the rest. */
final class Census {
    private static final Duration DEADLINE = Duration.ofSeconds(3);
    private static final Duration DEADLINE_WITH_STACKS = Duration.ofSeconds(6);

    private final Crew crew;
    private final EventLoop loop;
    private final Map<Integer, Round> rounds = new HashMap<>();
    private int nextRound;

    Census(Crew crew, EventLoop loop) {
        this.crew = crew;
        this.loop = loop;
    }

    void take(boolean withStacks, Consumer<JobView> then) {
        int number = nextRound++;
        Timer deadline = loop.schedule(withStacks ? DEADLINE_WITH_STACKS : DEADLINE, () -> finish(number));
        rounds.put(
                number, new Round(then, deadline, new TreeSet<>(crew.active()), new ArrayList<>(), new ArrayList<>()));
        crew.tellAll(new JobOrder.TakeCensus(crew.job(), number, withStacks));
    }

    void onAnswer(int daemon, JobReport.Census answer) {
        Round round = rounds.get(answer.census());
        if (round != null && round.silent.remove(daemon)) {
            answer.view().ranks().forEach(status -> round.ranks.add(new JobView.Rank(crew.hostOf(daemon), status)));
            round.stacks.addAll(answer.view().stacks());
            if (round.silent.isEmpty()) {
                finish(answer.census());
            }
        }
    }

    /** The job is over, and no more answers will come. */
    void close() {
        List.copyOf(rounds.keySet()).forEach(this::finish);
    }

    private void finish(int number) {
        Round round = rounds.remove(number);
        if (round != null) {
            round.deadline.cancel();
            round.ranks.sort(Comparator.comparingInt(rank -> rank.status().rank()));
            List<JobView.Seat> silent = new ArrayList<>();
            for (int daemon : round.silent) {
                crew.ranksOf(daemon).forEach(rank -> silent.add(new JobView.Seat(rank, crew.hostOf(daemon))));
            }
            round.then.accept(new JobView(round.ranks, silent, round.stacks));
        }
    }

    private record Round(
            Consumer<JobView> then,
            Timer deadline,
            Set<Integer> silent,
            List<JobView.Rank> ranks,
            List<NodeView.Stack> stacks) {}
}
