package jrun.launcher.cluster;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Knows which daemons are still running, and at the end waits for them to exit, cutting off those that do not. */
final class DaemonShutdown {
    private static final Logger LOG = LoggerFactory.getLogger("jrun.launch");

    /** Daemons have nothing left to do by now but exit. */
    private static final Duration EXIT_DEADLINE = Duration.ofSeconds(5);

    /** Enough for a daemon that was only frozen to wake up and end its ranks; one that is cut off never answers. */
    private static final Duration EXIT_DEADLINE_AFTER_LOSS = Duration.ofSeconds(2);

    private static final Duration CUT_DEADLINE = Duration.ofSeconds(2);

    private final EventLoop loop;
    private final Remote remote;
    private final Map<Integer, DaemonStatus> running = new HashMap<>();
    private Timer deadline = Timer.NONE;
    private @Nullable Runnable awaiting;

    DaemonShutdown(EventLoop loop, Remote remote) {
        this.loop = loop;
        this.remote = remote;
    }

    void onBegun(DaemonStatus daemon) {
        running.put(daemon.name(), daemon);
    }

    void onEnded(int name) {
        running.remove(name);
        finishIfEmpty();
    }

    /** Call it once, when the daemons have been told to go. */
    void await(Set<Integer> lost, Runnable done) {
        remote.stopStarting();
        remote.release(lost);
        for (DaemonStatus daemon : List.copyOf(running.values())) {
            // Nothing of ours is running there yet, so there is nothing to wait for.
            if (daemon.stage() == DaemonStatus.Stage.LOGIN) {
                remote.cut(daemon.name());
            }
        }
        awaiting = done;
        deadline = loop.schedule(lost.isEmpty() ? EXIT_DEADLINE : EXIT_DEADLINE_AFTER_LOSS, this::cutAll);
        finishIfEmpty();
    }

    private void cutAll() {
        LOG.debug("daemons {} have not exited in time", running.keySet());
        deadline = loop.schedule(CUT_DEADLINE, () -> {
            running.clear();
            finishIfEmpty();
        });
        List.copyOf(running.keySet()).forEach(remote::cut);
    }

    private void finishIfEmpty() {
        Runnable done = awaiting;
        if (done != null && running.isEmpty()) {
            awaiting = null;
            deadline.cancel();
            done.run();
        }
    }
}
