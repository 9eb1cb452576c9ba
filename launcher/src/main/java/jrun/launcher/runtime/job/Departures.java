package jrun.launcher.runtime.job;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import jrun.protocol.JobOrder;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;

/**
 * Tells every daemon, and the jobs that know this one, which ranks have finalized or left. They mostly do so together,
 * so news is batched.
 */
final class Departures {
    private static final Duration BATCH = Duration.ofMillis(20);

    private final JobDaemons daemons;
    private final Relations relations;
    private final EventLoop loop;
    private final List<Integer> untold = new ArrayList<>();
    private final List<Integer> untoldFinalized = new ArrayList<>();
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
        daemons.tellAll(new JobOrder.Departed(daemons.job(), List.copyOf(untoldFinalized), List.copyOf(untold)));
        if (!untold.isEmpty()) {
            relations.onDeparted(daemons.job(), List.copyOf(untold));
        }
        untoldFinalized.clear();
        untold.clear();
    }
}
