package jrun.launcher.simulation;

import java.time.Duration;
import java.util.List;
import jrun.net.Addresses;
import jrun.net.Attempt;
import jrun.net.Attempt.Outcome;
import jrun.net.Race.Retry;
import jrun.oob.Network.DialListener;
import jrun.rml.EventLoop.Timer;

/** One dial of a station's one address, attempt after attempt. Either side may be the first to have the connection. */
final class Call {
    private static final Duration BRISK_ATTEMPT = Duration.ofSeconds(2);
    private static final Duration BACK_OFF = Duration.ofMillis(500);

    private final World world;
    private final Station caller;
    private final Station target;
    private final Retry retry;
    private final DialListener listener;
    private final long deadlineNs;
    private Timer timer = Timer.NONE;
    private Wire wire;
    private int attempts;
    private boolean over;

    Call(World world, Station caller, Station target, Retry retry, DialListener listener) {
        this.world = world;
        this.caller = caller;
        this.target = target;
        this.retry = retry;
        this.listener = listener;
        this.deadlineNs =
                caller.loop().nanoTime() + world.settings().callbackTimeout().toNanos();
    }

    void attempt() {
        int attempt = ++attempts;
        Duration limit =
                retry == Retry.ALWAYS ? BRISK_ATTEMPT : world.settings().connectTimeout();
        timer = caller.loop().schedule(limit, () -> fail(isAnswered() ? Outcome.SILENT : Outcome.TIMED_OUT));
        caller.loop().soon(world.latency(), () -> ring(attempt));
        // TCP sends its SYN again.
        caller.loop().schedule(Duration.ofSeconds(1), () -> ring(attempt));
    }

    void cancel() {
        over = true;
        hangUp();
    }

    private boolean isAnswered() {
        return caller.reaches(target) && !target.isFirewalled();
    }

    private void ring(int attempt) {
        if (over || attempt != attempts || wire != null || !isAnswered()) {
            return;
        } else if (target.loop().isDead()) {
            fail(Outcome.REFUSED);
        } else if (target.loop().isAwake()) {
            wire = new Wire(world, caller, target);
            wire.farEnd().handOver(target::accept);
            wire.handOver(connection -> {
                over = true;
                wire = null;
                timer.cancel();
                listener.onConnected(connection);
            });
        }
    }

    private void hangUp() {
        timer.cancel();
        attempts++;
        if (wire != null) {
            wire.abort();
            wire = null;
        }
    }

    private void fail(Outcome outcome) {
        hangUp();
        Attempt failed = new Attempt(Addresses.format(target.address()), "", outcome, Duration.ZERO, "");
        listener.onAttemptFailed(failed);
        boolean worthIt = outcome == Outcome.SILENT || (outcome == Outcome.TIMED_OUT && retry == Retry.IF_UNREACHED);
        if (over) {
            return;
        } else if (retry == Retry.ALWAYS || (worthIt && caller.loop().nanoTime() < deadlineNs)) {
            timer = caller.loop().schedule(outcome == Outcome.TIMED_OUT ? Duration.ZERO : BACK_OFF, this::attempt);
        } else {
            over = true;
            listener.onFailed(List.of(failed));
        }
    }
}
