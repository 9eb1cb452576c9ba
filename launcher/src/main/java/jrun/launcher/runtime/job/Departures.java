package jrun.launcher.runtime.job;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import jrun.protocol.JobOrder;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;
import jrun.rml.Names;

/**
 * Tells which ranks have finalized or left, to the daemons that have asked and the jobs that know this one.
 * Ranks mostly leave together, so news is batched.
 */
final class Departures {
    private static final Duration BATCH = Duration.ofMillis(20);

    private final JobDaemons daemons;
    private final Relations relations;
    private final EventLoop loop;
    private final List<Integer> untold = new ArrayList<>();
    private final List<Integer> untoldFinalized = new ArrayList<>();
    private final List<Integer> told = new ArrayList<>();
    private final List<Integer> toldFinalized = new ArrayList<>();
    private final Set<Integer> followers = new HashSet<>();
    private Timer batch = Timer.NONE;
    private boolean closed;

    Departures(JobDaemons daemons, Relations relations, EventLoop loop) {
        this.relations = relations;
        this.daemons = daemons;
        this.loop = loop;
    }

    void add(int rank) {
        addTo(untold, rank);
    }

    void addFinalized(int rank) {
        addTo(untoldFinalized, rank);
    }

    void onWanted(int daemon) {
        followers.add(daemon);
        if (!closed && !(told.isEmpty() && toldFinalized.isEmpty())) {
            daemons.tell(daemon, news(toldFinalized, told));
        }
    }

    /** All of its ranks have ended. */
    void onUnwanted(int daemon) {
        followers.remove(daemon);
    }

    /** The job is ending, and nobody needs to know any more. */
    void close() {
        closed = true;
        batch.cancel();
    }

    private void addTo(List<Integer> news, int rank) {
        if (!closed) {
            if (untold.isEmpty() && untoldFinalized.isEmpty()) {
                batch = loop.schedule(BATCH, this::tell);
            }
            news.add(rank);
        }
    }

    private void tell() {
        if (!followers.isEmpty()) {
            daemons.tell(Names.of(followers), news(untoldFinalized, untold));
        }
        told.addAll(untold);
        toldFinalized.addAll(untoldFinalized);
        if (!untold.isEmpty()) {
            relations.onDeparted(daemons.job(), List.copyOf(untold));
        }
        untoldFinalized.clear();
        untold.clear();
    }

    private JobOrder news(List<Integer> finalized, List<Integer> left) {
        return new JobOrder.Departed(
                daemons.job(),
                List.copyOf(finalized),
                List.copyOf(left),
                left.isEmpty() ? "" : daemons.departureOf(left.get(0)));
    }
}
