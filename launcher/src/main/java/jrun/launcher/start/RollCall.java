package jrun.launcher.start;

import java.util.HashMap;
import java.util.Map;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;

/**
 * Waits until every daemon has called back or failed to. Those already under way are waited for even after a failure,
 * so that one run shows all that is wrong.
 */
final class RollCall {
    private final PoolConfig config;
    private final EventLoop loop;
    private final Remote remote;
    private final Runnable over;
    private final Map<Integer, Timer> deadlines = new HashMap<>();
    private int unsettled;
    private boolean anyFailed;

    RollCall(PoolConfig config, EventLoop loop, Remote remote, Runnable over) {
        this.config = config;
        this.loop = loop;
        this.remote = remote;
        this.over = over;
        this.unsettled = config.hosts().size();
    }

    boolean anyFailed() {
        return anyFailed;
    }

    void onBegun(Enlistment daemon) {
        deadlines.put(daemon.name(), loop.schedule(config.callbackTimeout(), () -> onTimedOut(daemon)));
    }

    /** It is up, or has failed. */
    void onSettled(Enlistment daemon) {
        deadlines.getOrDefault(daemon.name(), Timer.NONE).cancel();
        deadlines.remove(daemon.name());
        unsettled--;
        anyFailed |= daemon.hasFailed();
        boolean givingUp = anyFailed && !config.examining();
        if (givingUp) {
            remote.stopStarting();
        }
        if (unsettled == 0 || (givingUp && deadlines.isEmpty())) {
            over.run();
        }
    }

    void close() {
        for (Timer deadline : deadlines.values()) {
            deadline.cancel();
        }
        deadlines.clear();
        unsettled = 0;
    }

    private void onTimedOut(Enlistment daemon) {
        daemon.onTimedOut();
        onSettled(daemon);
        // A login that hangs would keep those queued behind it from their turn.
        if (unsettled > deadlines.size() && daemon.stage() == Enlistment.Stage.LOGIN) {
            remote.cut(daemon.name());
        }
    }
}
