package jrun.daemon.job;

import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Consumer;
import jrun.os.Signal;
import jrun.rml.EventLoop;

/**
 * Has each signal reach a node's ranks once. In a Slurm step, one {@code scancel} can come three ways: to the step's
 * task, to all of its processes, and through the launcher. Nothing orders them, so those that come within a moment of
 * each other count as one, which is passed on unless the ranks have had it.
 */
public final class RankSignals {
    static final Duration MOMENT = Duration.ofMillis(250);

    private final EventLoop loop;
    private final boolean inStep;
    private final Consumer<Signal> ranks;
    private final Set<Signal> gathering = EnumSet.noneOf(Signal.class);
    private final Set<Signal> delivered = EnumSet.noneOf(Signal.class);

    /** Whom one of Slurm's signals is known to have reached. */
    public enum Reach {
        TASK,
        ALL_PROCESSES
    }

    RankSignals(EventLoop loop, boolean inStep, Consumer<Signal> ranks) {
        this.loop = loop;
        this.inStep = inStep;
        this.ranks = ranks;
    }

    /** How long {@link #send} may hold a signal back. */
    Duration delay() {
        return inStep ? MOMENT : Duration.ZERO;
    }

    /** One that the launcher wants the ranks to have. */
    void send(Signal signal) {
        if (inStep) {
            gather(signal);
        } else {
            ranks.accept(signal);
        }
    }

    void onStepSignal(Signal signal, Reach reach) {
        gather(signal);
        if (reach == Reach.ALL_PROCESSES) {
            delivered.add(signal);
        }
    }

    private void gather(Signal signal) {
        if (gathering.add(signal)) {
            loop.schedule(MOMENT, () -> {
                gathering.remove(signal);
                if (!delivered.remove(signal)) {
                    ranks.accept(signal);
                }
            });
        }
    }
}
