package jrun.launcher;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import jrun.daemon.ExitStatus;
import jrun.daemon.os.Signal;
import jrun.daemon.os.Trouble;
import jrun.launcher.console.Console;
import jrun.launcher.console.Event;
import jrun.launcher.job.Cause;
import jrun.launcher.report.Outcome;
import jrun.rml.EventLoop;
import jrun.rml.ThreadLoop;

/** Gives a {@link Task} the real clock, console and signals, runs it, and has the last word. */
final class Session {
    private final ThreadLoop loop = new ThreadLoop();
    private final Console console = new Console(loop);

    /** Causes that may have come when the task was past caring, such as a full disk under its last output. */
    private final List<Cause> outsideCauses = new ArrayList<>();

    private boolean outputDropped;
    private Outcome outcome = Outcome.SUCCESS;

    EventLoop loop() {
        return loop;
    }

    Console console() {
        return console;
    }

    /** Returns the exit status. */
    int perform(Task task, Function<List<Cause>, Outcome> verdict) throws InterruptedException {
        new UserSignals(task, loop, signal -> onInterrupt(task, signal)).install();
        console.onWriteFailed(failure -> {
            Cause cause = outputFailure(failure);
            outsideCauses.add(cause);
            task.fail(cause);
        });
        console.onDropped(() -> outputDropped = true);
        // The verdict comes after the ranks' last output.
        task.start(causes -> console.flush(() -> {
            console.closeJobStreams();
            List<Cause> told = causes.isEmpty() && !outsideCauses.isEmpty() ? outsideCauses.subList(0, 1) : causes;
            Outcome ended = told.isEmpty() ? Outcome.SUCCESS : verdict.apply(told);
            conclude(outputDropped ? withDroppedOutput(ended) : ended);
        }));
        loop.run();
        return outcome.status();
    }

    private void onInterrupt(Task task, Signal signal) {
        if (task.endsOn(signal)) {
            if (outsideCauses.stream().anyMatch(Cause.Interrupted.class::isInstance)) {
                console.losePatience();
            }
            outsideCauses.add(new Cause.Interrupted(signal, ""));
        }
    }

    /** Only an interrupt or the time limit hurries the console, and an interrupt would be the cause already. */
    private static Outcome withDroppedOutput(Outcome ended) {
        String dropped = "the last output was dropped, since its reader was not taking it";
        if (ended.isSuccess()) {
            return new Outcome(ExitStatus.TIME_LIMIT, "time_limit", List.of("the time limit has passed; " + dropped));
        }
        List<String> messages = new ArrayList<>(ended.messages());
        messages.add(messages.isEmpty() ? dropped : messages.remove(messages.size() - 1) + "\n  " + dropped);
        return new Outcome(ended.status(), ended.cause(), messages);
    }

    private void conclude(Outcome ended) {
        outcome = ended;
        ended.messages().forEach(console::say);
        console.record(new Event.Ended(ended.status(), ended.cause(), ended.messages()));
        console.flush(loop::stop);
    }

    static Cause.Problem outputFailure(IOException failure) {
        return "Broken pipe".equals(failure.getMessage())
                ? new Cause.Problem(ExitStatus.of(Signal.PIPE), "", "the reader of the output has gone (broken pipe)")
                : new Cause.Problem(
                        ExitStatus.JRUN_FAILED, "", "cannot write the output: " + Trouble.describe(failure));
    }
}
