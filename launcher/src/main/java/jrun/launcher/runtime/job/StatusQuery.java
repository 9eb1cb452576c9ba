package jrun.launcher.runtime.job;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import jrun.protocol.JobOrder;
import jrun.protocol.JobReport;
import jrun.protocol.NodeView;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;

/** Asks every daemon what its ranks are doing. Each answers for itself, so a frozen one cannot hold up the rest. */
final class StatusQuery {
    private static final Duration DEADLINE = Duration.ofSeconds(3);
    private static final Duration DEADLINE_WITH_STACKS = Duration.ofSeconds(6);

    private final JobDaemons daemons;
    private final EventLoop loop;
    private final Map<Integer, Round> rounds = new HashMap<>();
    private int nextRound;

    StatusQuery(JobDaemons daemons, EventLoop loop) {
        this.daemons = daemons;
        this.loop = loop;
    }

    void take(boolean withStacks, Consumer<JobView> then) {
        int number = nextRound++;
        Timer deadline = loop.schedule(withStacks ? DEADLINE_WITH_STACKS : DEADLINE, () -> finish(number));
        rounds.put(
                number,
                new Round(
                        then,
                        deadline,
                        new TreeSet<>(daemons.active()),
                        new ArrayList<>(),
                        new ArrayList<>(),
                        new TreeMap<>()));
        daemons.tellAll(new JobOrder.QueryStatus(daemons.job(), number, withStacks));
    }

    void onAnswer(int daemon, JobReport.Status answer) {
        Round round = rounds.get(answer.query());
        if (round != null && round.silent.remove(daemon)) {
            answer.view().ranks().forEach(status -> round.ranks.add(new JobView.Rank(daemons.hostOf(daemon), status)));
            round.stacks.addAll(answer.view().stacks());
            answer.view()
                    .advice()
                    .forEach(text -> round.advice
                            .computeIfAbsent(text, first -> new ArrayList<>())
                            .add(daemons.hostOf(daemon)));
            if (round.silent.isEmpty()) {
                finish(answer.query());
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
            List<JobView.Location> silent = new ArrayList<>();
            for (int daemon : round.silent) {
                daemons.ranksOf(daemon).forEach(rank -> silent.add(new JobView.Location(rank, daemons.hostOf(daemon))));
            }
            round.then.accept(new JobView(round.ranks, silent, round.stacks, round.advice));
        }
    }

    private record Round(
            Consumer<JobView> then,
            Timer deadline,
            Set<Integer> silent,
            List<JobView.Rank> ranks,
            List<NodeView.Stack> stacks,
            Map<String, List<String>> advice) {}
}
