package jrun.launcher.client;

import java.util.List;
import java.util.function.Consumer;
import jrun.launcher.runtime.job.Cause;
import jrun.os.Signal;

/** What one run of the command asks of a runtime. All calls and callbacks are on the event loop. */
public interface Client {
    /** Once nothing is left running, {@code done} hears what went wrong: nothing, on success. */
    void start(Consumer<List<Cause>> done);

    /** Whether INT, TERM or HUP, coming now, would be the cause of the client's end. */
    default boolean endsOn(Signal signal) {
        return true;
    }

    /** The user wants an end. Asked again, it stops being gentle. */
    void interrupt(Signal signal);

    /** Something outside the client has gone wrong, such as writing its output. */
    void fail(Cause cause);
}
