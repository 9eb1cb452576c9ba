package jrun.launcher.runtime.job;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import jrun.launcher.text.Folding;
import jrun.protocol.JobReport;
import jrun.protocol.RankStatus.State;

/**
 * Says who is holding a job up, once for each stall, and only if the stall is still on when the daemons have answered.
 */
final class Stalls {
    private final StatusQuery statuses;
    private final Duration waited;
    private final Consumer<String> say;
    private final Map<String, Integer> lastRounds = new HashMap<>();
    private boolean finalizeExplained;

    Stalls(StatusQuery statuses, Duration waited, Consumer<String> say) {
        this.statuses = statuses;
        this.waited = waited;
        this.say = say;
    }

    void onFenceStalled(JobReport.Stalled fence) {
        if (fence.round() <= lastRounds.getOrDefault(fence.members().toString(), -1)) {
            return;
        }
        lastRounds.put(fence.members().toString(), fence.round());
        statuses.take(false, all -> {
            JobView view = all.of(fence.members().ranksOf(fence.job()));
            String missing = RankStates.of(view, state -> state != State.IN_FENCE);
            if (view.anyIs(State.IN_FENCE)
                    && (!missing.isEmpty() || fence.members().parts().size() > 1)) {
                say.accept("a fence has waited " + Folding.duration(waited)
                        + (missing.isEmpty() ? " for ranks of another job" : "; these ranks are missing:" + missing));
            }
        });
    }

    void onFinalizeStalled() {
        if (!finalizeExplained) {
            finalizeExplained = true;
            statuses.take(false, view -> {
                if (view.anyIs(State.RUNNING) || view.anyIs(State.IN_FENCE)) {
                    say.accept("some ranks finalized " + Folding.duration(waited) + " ago, and others have not:"
                            + RankStates.of(view, state -> true));
                }
            });
        }
    }
}
