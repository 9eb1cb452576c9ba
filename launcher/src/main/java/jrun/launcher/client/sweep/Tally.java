package jrun.launcher.client.sweep;

import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import jrun.launcher.runtime.job.Cause;
import jrun.launcher.text.Text;

/** How far a sweep has got, and its last words. */
final class Tally {
    private static final int FAILURES_SHOWN = 20;
    private static final int COMMAND_WIDTH = 100;

    /** Those with the lowest numbers. */
    private final NavigableMap<Long, LineResult> failures = new TreeMap<>();

    private long succeeded;
    private long failed;

    void add(LineResult result) {
        if (result.succeeded()) {
            succeeded++;
            return;
        }
        failed++;
        failures.put(result.line(), result);
        if (failures.size() > FAILURES_SHOWN) {
            failures.pollLastEntry();
        }
    }

    String progress(int running, long skipped) {
        return succeeded + " succeeded, " + failed + " failed, " + running + " running"
                + (skipped == 0 ? "" : ", " + skipped + " skipped");
    }

    /** With the status of the first line that has failed. */
    Optional<Cause> failure() {
        if (failed == 0) {
            return Optional.empty();
        }
        StringBuilder text = new StringBuilder(failed + " of " + Text.count(failed + succeeded, "job") + " failed:");
        for (LineResult result : failures.values()) {
            String command = result.command().strip().replaceAll("\\p{Cntrl}", " ");
            text.append("\n  line " + result.line() + ", status " + result.status() + ": ")
                    .append(command.length() > COMMAND_WIDTH ? command.substring(0, COMMAND_WIDTH) + "..." : command);
        }
        if (failed > failures.size()) {
            text.append("\n  and " + (failed - failures.size()) + " more, which --joblog records");
        }
        return Optional.of(new Cause.Problem(failures.firstEntry().getValue().status(), "", text.toString()));
    }
}
