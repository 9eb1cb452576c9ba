package jrun.launcher;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import jrun.launcher.client.Client;
import jrun.launcher.runtime.JobRuntime;
import jrun.launcher.runtime.job.Cause;
import jrun.os.ErrorText;
import jrun.os.Tools;
import jrun.rml.EventLoop;

/**
 * Ctrl-Z and {@code fg}. The loop suspends the jobs, and then the signal's own thread stops the launcher. It does so
 * even if the loop is stuck, as that is when the same Ctrl-Z has stopped a child which it was just starting.
 */
final class JobControl {
    private static final Duration SUSPEND_DEADLINE = Duration.ofSeconds(2);

    private final JobRuntime runtime;
    private final Client client;
    private final EventLoop loop;

    /** Counts TSTP and CONT. Each calls off a stop that an earlier one has yet to make. */
    private volatile int signals;

    /** The loop's. */
    private State state = State.AWAKE;

    /** Hears when the jobs are suspended. Only the latest TSTP cares. */
    private Runnable whenSuspended = () -> {};

    private enum State {
        AWAKE,
        SUSPENDING,
        SUSPENDED
    }

    JobControl(JobRuntime runtime, Client client, EventLoop loop) {
        this.runtime = runtime;
        this.client = client;
        this.loop = loop;
    }

    /** On a thread of its own. */
    void onStop() {
        CountDownLatch suspended = new CountDownLatch(1);
        int signal = post(() -> suspend(suspended::countDown));
        try {
            suspended.await(SUSPEND_DEADLINE.toMillis(), TimeUnit.MILLISECONDS);
            stopSelf(signal);
        } catch (IOException | InterruptedException e) {
            loop.execute(() -> {
                resume();
                client.fail(Cause.failure("cannot suspend: " + ErrorText.describe(e)));
            });
        }
    }

    void onContinue() {
        post(this::resume);
    }

    /** Returns the signal's number. The loop takes them in that order. */
    private synchronized int post(Runnable task) {
        int signal = signals + 1;
        signals = signal;
        loop.execute(task);
        return signal;
    }

    /**
     * Java cannot send STOP, and TSTP is taken. A STOP that came after the user's CONT would stand for ever, so the
     * bash that sends it is first started, and only then told whether to.
     */
    private void stopSelf(int signal) throws IOException {
        if (signal != signals) {
            return;
        }
        Process stopper = Tools.detachedBash("echo; read -r && kill -s STOP $PPID", "jrun")
                .start();
        try (OutputStream goAhead = stopper.getOutputStream()) {
            if (stopper.getInputStream().read() < 0) {
                // A Ctrl-C has killed it, and overrules the Ctrl-Z.
                onContinue();
            } else if (signal == signals) {
                goAhead.write('\n');
            }
        }
    }

    private void suspend(Runnable then) {
        whenSuspended = then;
        if (state == State.AWAKE) {
            state = State.SUSPENDING;
            runtime.suspend(this::onSuspended);
        } else if (state == State.SUSPENDED) {
            then.run();
        }
    }

    private void onSuspended() {
        if (state == State.SUSPENDING) {
            state = State.SUSPENDED;
            whenSuspended.run();
        }
    }

    private void resume() {
        if (state != State.AWAKE) {
            state = State.AWAKE;
            runtime.resume();
        }
    }
}
