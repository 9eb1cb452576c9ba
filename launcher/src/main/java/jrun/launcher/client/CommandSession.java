package jrun.launcher.client;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntConsumer;
import jrun.launcher.console.Console;
import jrun.launcher.console.Event;
import jrun.launcher.report.Outcome;
import jrun.launcher.runtime.job.Cause;
import jrun.os.ErrorText;
import jrun.os.ExitStatus;
import jrun.os.Signal;

/** One run of the command, in or outside a pool: it joins a {@link Client} to its console, and has the last word. */
public final class CommandSession {
    private final Client client;
    private final Console console;
    private final Function<List<Cause>, Outcome> report;

    /** Causes that may have come when the client was past caring, such as a full disk under its last output. */
    private final List<Cause> outsideCauses = new ArrayList<>();

    /** For a write that fails after the report, when there is nowhere left to say so. */
    private int writeStatus = ExitStatus.SUCCESS;

    private boolean outputDropped;

    public CommandSession(Client client, Console console, Function<List<Cause>, Outcome> report) {
        this.client = client;
        this.console = console;
        this.report = report;
    }

    /** Once all is written, {@code over} hears the exit status. */
    public void start(IntConsumer over) {
        console.onWriteFailed(failure -> {
            Cause.Problem cause = outputFailure(failure);
            writeStatus = cause.status();
            outsideCauses.add(cause);
            client.fail(cause);
        });
        console.onDropped(() -> outputDropped = true);
        // The report comes after the ranks' last output.
        client.start(causes -> console.closeJobStreams(() -> conclude(outcomeOf(causes), over)));
    }

    /** Takes INT, TERM or HUP. */
    public void interrupt(Signal signal) {
        if (client.endsOn(signal)) {
            if (outsideCauses.stream().anyMatch(Cause.Interrupted.class::isInstance)) {
                console.losePatience();
            }
            outsideCauses.add(new Cause.Interrupted(signal, ""));
        }
        client.interrupt(signal);
    }

    private Outcome outcomeOf(List<Cause> causes) {
        List<Cause> told = causes.isEmpty() && !outsideCauses.isEmpty() ? outsideCauses.subList(0, 1) : causes;
        Outcome ended = told.isEmpty() ? Outcome.SUCCESS : report.apply(told);
        return outputDropped ? withDroppedOutput(ended) : ended;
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

    private void conclude(Outcome ended, IntConsumer over) {
        ended.messages().forEach(console::say);
        console.record(new Event.Ended(ended.status(), ended.cause(), ended.messages()));
        console.close(() -> over.accept(ended.isSuccess() ? lateStatus() : ended.status()));
    }

    /** A pool's client may learn only now that its output went nowhere, where stdout is also stderr. */
    private int lateStatus() {
        return outputDropped ? outcomeOf(List.of()).status() : writeStatus;
    }

    public static Cause.Problem outputFailure(IOException failure) {
        return "Broken pipe".equals(failure.getMessage())
                ? new Cause.Problem(ExitStatus.of(Signal.PIPE), "", "the reader of the output has gone (broken pipe)")
                : Cause.failure("cannot write the output: " + ErrorText.describe(failure));
    }
}
