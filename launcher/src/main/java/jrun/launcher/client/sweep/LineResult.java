package jrun.launcher.client.sweep;

import java.util.List;

/**
 * How one line of a sweep has ended. This is also a line of {@code --joblog}, which scripts rely on: fields may be
 * added, but never changed.
 *
 * @param command the line as it was written
 * @param cause as in the last of {@code --events}
 * @param millis from the start of its first attempt
 * @param hosts those of its last attempt
 */
record LineResult(
        long line,
        String command,
        int status,
        String cause,
        String time,
        long millis,
        int restarts,
        List<String> hosts,
        List<String> messages) {

    boolean succeeded() {
        return status == 0;
    }
}
