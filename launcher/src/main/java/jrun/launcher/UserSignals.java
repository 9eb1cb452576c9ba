package jrun.launcher;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import jrun.daemon.ExitStatus;
import jrun.daemon.os.Signal;
import jrun.daemon.os.SignalHandlers;
import jrun.daemon.os.Tools;
import jrun.daemon.os.Trouble;
import jrun.launcher.job.Cause;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;

/** What the signals sent to the launcher mean. Ranks, ssh and srun are in other sessions, and get none of them. */
final class UserSignals {
    private static final Duration SUSPEND_DEADLINE = Duration.ofSeconds(2);

    private final Task task;
    private final EventLoop loop;
    private final Consumer<Signal> interruptions;
    private State state = State.AWAKE;
    private Timer suspendDeadline = Timer.NONE;

    private enum State {
        AWAKE,
        SUSPENDING,
        SUSPENDED
    }

    UserSignals(Task task, EventLoop loop, Consumer<Signal> interruptions) {
        this.task = task;
        this.loop = loop;
        this.interruptions = interruptions;
    }

    void install() {
        for (Signal signal : List.of(
                Signal.INT, Signal.TERM, Signal.HUP, Signal.USR1, Signal.USR2, Signal.ALRM, Signal.TSTP, Signal.CONT)) {
            SignalHandlers.handle(signal, () -> loop.execute(() -> onSignal(signal)));
        }
        // Reading the terminal from the background would otherwise stop the whole launcher.
        SignalHandlers.ignore(Signal.TTIN);
    }

    private void onSignal(Signal signal) {
        switch (signal) {
            case INT, TERM, HUP -> {
                interruptions.accept(signal);
                task.interrupt(signal);
            }
            case TSTP -> suspend();
            case CONT -> resume();
            default -> task.forward(signal);
        }
    }

    private void suspend() {
        if (state == State.AWAKE) {
            state = State.SUSPENDING;
            suspendDeadline = loop.schedule(SUSPEND_DEADLINE, this::stopSelf);
            task.suspend(this::stopSelf);
        }
    }

    /** Java cannot send STOP, and TSTP is taken. */
    private void stopSelf() {
        if (state == State.SUSPENDING) {
            state = State.SUSPENDED;
            suspendDeadline.cancel();
            try {
                Tools.detachedBash("kill -s STOP $PPID", "jrun").start();
            } catch (IOException e) {
                resume();
                task.fail(new Cause.Problem(ExitStatus.JRUN_FAILED, "", "cannot suspend: " + Trouble.describe(e)));
            }
        }
    }

    private void resume() {
        if (state != State.AWAKE) {
            state = State.AWAKE;
            suspendDeadline.cancel();
            task.resume();
        }
    }
}
