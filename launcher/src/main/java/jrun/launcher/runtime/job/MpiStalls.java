package jrun.launcher.runtime.job;

import java.time.Duration;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import jrun.launcher.text.Folding;
import jrun.protocol.MpiWait;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;

/** Says once that Java ranks have waited long in MPI, and once that they are in a deadlock. */
final class MpiStalls {
    private final StatusQuery statuses;
    private final Duration stallNotice;
    private final EventLoop loop;
    private final Consumer<String> say;

    /** It doubles, so that a job whose ranks often wait for a few seconds is seldom asked. */
    private Duration pause = Duration.ofSeconds(1);

    private boolean looking;
    private boolean wanted;
    private boolean stallTold;
    private boolean deadlockTold;
    private Timer next = Timer.NONE;

    MpiStalls(StatusQuery statuses, Duration stallNotice, EventLoop loop, Consumer<String> say) {
        this.statuses = statuses;
        this.stallNotice = stallNotice;
        this.loop = loop;
        this.say = say;
    }

    void onWaited(boolean stalled) {
        wanted |= !(stalled && stallTold);
        lookIfWanted();
    }

    void close() {
        next.cancel();
        deadlockTold = true;
    }

    private void lookIfWanted() {
        if (wanted && !looking && !deadlockTold) {
            wanted = false;
            looking = true;
            statuses.take(false, this::onView);
        }
    }

    private void onView(JobView view) {
        if (deadlockTold) {
            return;
        }
        String deadlock = Deadlock.describe(view);
        if (!deadlock.isEmpty()) {
            deadlockTold = true;
            say.accept(deadlock);
            return;
        }
        if (!stallTold
                && view.ranks().stream()
                        .anyMatch(rank ->
                                rank.status().waiting().filter(MpiWait::stalled).isPresent())) {
            stallTold = true;
            BitSet others = new BitSet();
            view.ranks()
                    .forEach(rank -> others.set(
                            rank.status().rank(), rank.status().waiting().isEmpty()));
            say.accept("a rank has waited " + Folding.duration(stallNotice) + " in MPI:"
                    + Deadlock.waits(view, any -> true) + RankStates.of(view.of(others), any -> true));
        }
        next = loop.schedule(pause, () -> {
            looking = false;
            lookIfWanted();
        });
        pause = Collections.min(List.of(pause.multipliedBy(2), stallNotice));
    }
}
