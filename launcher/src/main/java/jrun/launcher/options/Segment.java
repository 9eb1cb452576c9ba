package jrun.launcher.options;

import java.util.List;

/**
 * One program of a command line or an appfile.
 *
 * @param options those that stood before it
 * @param words the program and its arguments
 * @param place what messages about it begin with: nothing, or its file and line
 */
public record Segment(Options options, List<String> words, String place) {
    /** The same refusal, with the file and line if it lacks them. */
    public UsageException locate(UsageException refusal) {
        String message = String.valueOf(refusal.getMessage());
        return message.startsWith(place) ? refusal : new UsageException(place + message, refusal.status());
    }
}
