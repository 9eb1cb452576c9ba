package jrun.launcher.cluster;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;

/**
 * Waits until every daemon has called back or failed to. Those already under way are waited for even after a failure,
 * so that one run shows all that is wrong.
 */
final class CallBackWait {
    private final Duration timeout;
    private final boolean triesAll;
    private final EventLoop loop;
    private final Remote remote;
    private final Runnable over;
    private final Map<Integer, Timer> deadlines = new HashMap<>();
    private int unsettled;
    private boolean anyFailed;

    /** @param triesAll whether to go on beginning logins after one has failed */
    CallBackWait(int daemons, Duration timeout, boolean triesAll, EventLoop loop, Remote remote, Runnable over) {
        this.timeout = timeout;
        this.triesAll = triesAll;
        this.loop = loop;
        this.remote = remote;
        this.over = over;
        this.unsettled = daemons;
    }

    boolean anyFailed() {
        return anyFailed;
    }

    /** Again, if the launcher has taken its login over from a daemon. */
    void onBegun(DaemonStatus daemon) {
        deadlines.getOrDefault(daemon.name(), Timer.NONE).cancel();
        deadlines.put(daemon.name(), loop.schedule(timeout, () -> onTimedOut(daemon)));
    }

    /** It is up, or has failed. */
    void onSettled(DaemonStatus daemon) {
        deadlines.getOrDefault(daemon.name(), Timer.NONE).cancel();
        deadlines.remove(daemon.name());
        unsettled--;
        anyFailed |= daemon.hasFailed();
        boolean givingUp = anyFailed && !triesAll;
        if (givingUp) {
            remote.stopStarting();
        }
        if (unsettled == 0 || (givingUp && deadlines.isEmpty())) {
            over.run();
        }
    }

    void close() {
        deadlines.values().forEach(Timer::cancel);
        deadlines.clear();
        unsettled = 0;
    }

    private void onTimedOut(DaemonStatus daemon) {
        daemon.onTimedOut();
        onSettled(daemon);
        // A login that hangs would keep those queued behind it from their turn.
        if (unsettled > deadlines.size() && daemon.stage() == DaemonStatus.Stage.LOGIN) {
            remote.cut(daemon.name());
        }
    }
}
