package jrun.launcher;

import java.util.List;
import java.util.function.Consumer;
import jrun.daemon.os.Signal;
import jrun.launcher.job.Cause;

/** What one run of the command does with its hosts. All calls and callbacks are on the event loop. */
public interface Task {
    /** Once nothing is left running, {@code done} hears what went wrong: nothing, on success. */
    void start(Consumer<List<Cause>> done);

    /** Whether INT, TERM or HUP, coming now, would be the cause of the task's end. */
    default boolean endsOn(Signal signal) {
        return true;
    }

    /** The user wants an end. Asked again, it stops being gentle. */
    void interrupt(Signal signal);

    /** Something outside the task has gone wrong, such as writing its output. */
    void fail(Cause cause);

    /** Passes a signal on to the ranks, if there are any. */
    void forward(Signal signal);

    /** Stops the ranks and warns the daemons; this process may stop itself when {@code ready} runs. */
    void suspend(Runnable ready);

    void resume();
}
