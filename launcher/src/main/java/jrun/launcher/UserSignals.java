package jrun.launcher;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import jrun.launcher.client.Client;
import jrun.launcher.runtime.JobRuntime;
import jrun.launcher.runtime.job.Cause;
import jrun.os.ErrorText;
import jrun.os.Signal;
import jrun.os.SignalHandlers;
import jrun.os.Tools;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;

/** What the signals sent to the launcher mean. Ranks, ssh and srun are in other sessions, and get none of them. */
final class UserSignals {
    private static final Duration SUSPEND_DEADLINE = Duration.ofSeconds(2);

    private final JobRuntime runtime;
    private final Client client;
    private final EventLoop loop;
    private final Consumer<Signal> interruptions;
    private State state = State.AWAKE;
    private Timer suspendDeadline = Timer.NONE;

    /** Whether CONT has come since the last TSTP, without waiting for its turn on the loop. */
    private volatile boolean continued;

    private enum State {
        AWAKE,
        SUSPENDING,
        SUSPENDED
    }

    UserSignals(JobRuntime runtime, Client client, EventLoop loop, Consumer<Signal> interruptions) {
        this.runtime = runtime;
        this.client = client;
        this.loop = loop;
        this.interruptions = interruptions;
    }

    void install() {
        for (Signal signal : List.of(
                Signal.INT, Signal.TERM, Signal.HUP, Signal.USR1, Signal.USR2, Signal.ALRM, Signal.TSTP, Signal.CONT)) {
            SignalHandlers.handle(signal, () -> {
                if (signal == Signal.TSTP || signal == Signal.CONT) {
                    continued = signal == Signal.CONT;
                }
                loop.execute(() -> onSignal(signal));
            });
        }
        // Reading the terminal from the background would otherwise stop the whole launcher.
        SignalHandlers.ignore(Signal.TTIN);
    }

    private void onSignal(Signal signal) {
        switch (signal) {
            case INT, TERM, HUP -> interruptions.accept(signal);
            case TSTP -> suspend();
            case CONT -> resume();
            default -> runtime.forward(signal);
        }
    }

    private void suspend() {
        if (state == State.AWAKE) {
            state = State.SUSPENDING;
            suspendDeadline = loop.schedule(SUSPEND_DEADLINE, this::stopSelf);
            runtime.suspend(this::stopSelf);
        }
    }

    /**
     * Java cannot send STOP, and TSTP is taken. A STOP that came after the user's CONT would stand for ever, so the
     * bash that sends it is first started, and only then told whether to.
     */
    private void stopSelf() {
        if (state != State.SUSPENDING) {
            return;
        }
        state = State.SUSPENDED;
        suspendDeadline.cancel();
        try {
            Process stopper = Tools.detachedBash("echo; read -r && kill -s STOP $PPID", "jrun")
                    .start();
            try (OutputStream goAhead = stopper.getOutputStream()) {
                if (stopper.getInputStream().read() >= 0 && !continued) {
                    goAhead.write('\n');
                }
            }
        } catch (IOException e) {
            resume();
            client.fail(Cause.failure("cannot suspend: " + ErrorText.describe(e)));
        }
    }

    private void resume() {
        if (state != State.AWAKE) {
            state = State.AWAKE;
            suspendDeadline.cancel();
            runtime.resume();
        }
    }
}
