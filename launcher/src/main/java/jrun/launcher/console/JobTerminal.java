package jrun.launcher.console;

import java.util.function.Consumer;
import jrun.protocol.spec.Stream;

/** The part of a {@link Terminal} that a running job uses. All calls and callbacks are on the event loop. */
public interface JobTerminal {
    /** jrun's own words, on stderr, after all the output so far. */
    void say(String text);

    /** Runs {@code written} when the output is out of the launcher's hands. */
    void write(int rank, Stream stream, byte[] data, Runnable written);

    /** Whether output is waiting for its reader, so that the job's delay is none of the daemons' doing. */
    boolean isBacklogged();

    /** The user wants an end: from now on, output is dropped if its reader stops taking it. */
    void hurry();

    /** Takes note of a step, for {@code --events} and {@code --timing}. */
    void record(Event event);

    /** Asks for the next bytes of stdin, which are empty at its end. */
    void read(Consumer<byte[]> then);
}
