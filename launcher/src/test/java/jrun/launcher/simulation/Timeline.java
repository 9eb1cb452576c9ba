package jrun.launcher.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** When each event of a run came, and in which stage. A second run from the same seed can aim a fault by it. */
final class Timeline {
    private final List<Moment> moments = new ArrayList<>();
    private Stage stage = Stage.CALL_BACK;

    /** Just after the event with this number. */
    record Moment(int step, Duration time, Stage stage) {}

    void reach(Stage next) {
        if (next.compareTo(stage) > 0) {
            stage = next;
        }
    }

    void onStep(long nowNs) {
        moments.add(new Moment(moments.size() + 1, Duration.ofNanos(nowNs), stage));
    }

    int steps() {
        return moments.size();
    }

    Stage stage() {
        return stage;
    }

    Moment anyMomentOf(Stage wanted, Random random) {
        List<Moment> within =
                moments.stream().filter(moment -> moment.stage == wanted).toList();
        assertThat(within).as("the moments of %s", wanted).isNotEmpty();
        return within.get(random.nextInt(within.size()));
    }

    Duration startOf(Stage wanted) {
        return moments.stream()
                .filter(moment -> moment.stage == wanted)
                .findFirst()
                .orElseThrow()
                .time;
    }
}
