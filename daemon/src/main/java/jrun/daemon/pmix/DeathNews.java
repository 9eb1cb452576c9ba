package jrun.daemon.pmix;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import jrun.daemon.pmix.helper.HelperMessage;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;

/**
 * Tells a node's ranks who has died, but not in or close to a fence. Open MPI has its fences in MPI_Init and
 * MPI_Finalize, where its communicators are only partly there, and crashes on news that it gets at those times.
 */
final class DeathNews {
    /** For ranks that are about to enter a fence to get there, and for those just released to get away. */
    private static final Duration DISTANCE = Duration.ofMillis(100);

    private final EventLoop loop;
    private final Fences fences;
    private final Consumer<HelperMessage> helper;
    private final List<HelperMessage> untold = new ArrayList<>();
    private Timer wait = Timer.NONE;

    DeathNews(EventLoop loop, Fences fences, Consumer<HelperMessage> helper) {
        this.loop = loop;
        this.fences = fences;
        this.helper = helper;
    }

    void add(String namespace, List<Integer> ranks) {
        if (untold.isEmpty()) {
            tellSoon();
        }
        ranks.forEach(rank -> untold.add(HelperMessage.saying(HelperMessage.Kind.DEAD, rank, namespace)));
    }

    void close() {
        wait.cancel();
    }

    private void tellSoon() {
        int released = fences.released();
        wait = loop.schedule(DISTANCE, () -> {
            if (fences.isEntered() || fences.released() > released) {
                tellSoon();
            } else {
                untold.forEach(helper);
                untold.clear();
            }
        });
    }
}
