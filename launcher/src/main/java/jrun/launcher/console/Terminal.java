package jrun.launcher.console;

import java.util.function.Consumer;
import jrun.launcher.plan.output.OutputFormat;
import jrun.protocol.spec.Stream;

/** The user's end of a job. All calls and callbacks are on the event loop, and none blocks. */
public interface Terminal {
    /** jrun's own words, on stderr, after all the output so far. */
    void say(String text);

    /** Like {@link #say}, but dropped if the reader is far behind. */
    void trace(String line);

    /** Says what is being waited for: each time on a terminal, in place, and otherwise only the first time. */
    void showProgress(String text);

    void endProgress();

    /** A listing that the user asked for, on stdout. */
    void list(String text);

    /** Says how the output of an attempt at the job is to be shown, before there is any. */
    void use(OutputFormat format);

    /** Runs {@code written} when the output is out of the launcher's hands. */
    void write(int rank, Stream stream, byte[] data, Runnable written);

    /** Runs {@code then} once all the output so far is out of the launcher's hands. */
    void whenWritten(Runnable then);

    /** Whether output is waiting for its reader, so that the job's delay is none of the daemons' doing. */
    boolean isBacklogged();

    /** The user wants an end: from now on, output is dropped if its reader stops taking it. */
    void hurry();

    /** Takes note of a step, for {@code --events} and {@code --timing}. */
    void record(Event event);

    /** Asks for the next bytes of stdin, which are empty at its end. */
    void read(Consumer<byte[]> then);

    /** Forgets a read that is open. The next begins where the first did if stdin is a file, and else goes on. */
    void rewindInput();
}
