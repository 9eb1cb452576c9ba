package jrun.launcher.job;

import java.time.Duration;
import java.util.function.Consumer;
import jrun.daemon.message.RankStatus.State;
import jrun.launcher.report.Folding;
import jrun.launcher.report.RankStates;

/** Says who is holding a job up, once for each stall, and only if the stall is still on when the census is in. */
final class Stalls {
    private final Census census;
    private final Duration waited;
    private final Consumer<String> say;
    private int lastFence = -1;
    private boolean finalizeExplained;

    Stalls(Census census, Duration waited, Consumer<String> say) {
        this.census = census;
        this.waited = waited;
        this.say = say;
    }

    void onFenceStalled(int fence) {
        if (fence > lastFence) {
            lastFence = fence;
            census.take(false, view -> {
                String missing = RankStates.of(view, state -> state != State.IN_FENCE);
                if (view.anyIs(State.IN_FENCE) && !missing.isEmpty()) {
                    say.accept(
                            "a fence has waited " + Folding.duration(waited) + "; these ranks are missing:" + missing);
                }
            });
        }
    }

    void onFinalizeStalled() {
        if (!finalizeExplained) {
            finalizeExplained = true;
            census.take(false, view -> {
                if (view.anyIs(State.RUNNING) || view.anyIs(State.IN_FENCE)) {
                    say.accept("some ranks finalized " + Folding.duration(waited) + " ago, and others have not:"
                            + RankStates.of(view, state -> true));
                }
            });
        }
    }
}
