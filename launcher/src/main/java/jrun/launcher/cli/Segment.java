package jrun.launcher.cli;

import java.util.ArrayList;
import java.util.List;

/**
 * One program of a command line or an appfile.
 *
 * @param options those that stood before it
 * @param words the program and its arguments; none, if options stand alone before a colon
 * @param place what messages about it begin with: nothing, or its file and line
 */
public record Segment(Options options, List<String> words, String place) {
    /** The same program, with these options in front of its own. */
    Segment after(List<Value> earlier) {
        List<Value> values = new ArrayList<>(earlier);
        values.addAll(options.values());
        return new Segment(new Options(values), words, place);
    }

    /** The same refusal, with the file and line if it lacks them. */
    public UsageException locate(UsageException refusal) {
        String message = String.valueOf(refusal.getMessage());
        return message.startsWith(place) ? refusal : new UsageException(place + message, refusal.status());
    }
}
