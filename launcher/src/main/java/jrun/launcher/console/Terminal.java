package jrun.launcher.console;

import jrun.launcher.plan.Placement;
import jrun.launcher.plan.output.OutputFormat;

/** The user's end of a job. All calls and callbacks are on the event loop, and none blocks. */
public interface Terminal extends JobTerminal {

    /** Like {@link #say}, but dropped if the reader is far behind. */
    void trace(String line);

    /** Says what is being waited for: each time on a terminal, in place, and otherwise only the first time. */
    void showProgress(String text);

    void endProgress();

    /** A listing that the user asked for, on stdout. */
    void list(String text);

    /** Says how the output of an attempt at the job is to be shown, before there is any. */
    void use(OutputFormat format);

    /**
     * The end of a job that was spawned. It shares all with this one, but has its own format, names the job in messages
     * and events, and has no input.
     */
    JobTerminal forSpawned(Event.Lineage lineage, Placement placement);

    /** Runs {@code then} once all the output so far is out of the launcher's hands. */
    void whenWritten(Runnable then);

    /** Forgets a read that is open. The next begins where the first did if stdin is a file, and else goes on. */
    void rewindInput();
}
