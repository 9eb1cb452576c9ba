package jrun.launcher.cluster;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Says whom a slow launch is waiting for. */
final class Stragglers {
    private Stragglers() {}

    static String progress(Duration waited, List<DaemonStatus> daemons, List<DaemonStatus> linking) {
        List<DaemonStatus> failed =
                daemons.stream().filter(DaemonStatus::hasFailed).toList();
        return "waiting " + waited.toSeconds() + "s for " + describe(daemons, linking)
                + (failed.isEmpty() ? "" : "; " + DaemonStatus.hosts(failed) + " has failed, and Ctrl-C shows why");
    }

    /** Such as {@code n[1-2] (login), n3 (dial)}. */
    static String describe(List<DaemonStatus> daemons, List<DaemonStatus> linking) {
        Map<String, List<DaemonStatus>> byStage = new LinkedHashMap<>();
        for (DaemonStatus daemon : daemons) {
            if (daemon.isAwaited()) {
                byStage.computeIfAbsent(daemon.stage().label(), stage -> new ArrayList<>())
                        .add(daemon);
            }
        }
        if (!linking.isEmpty()) {
            byStage.put("link to its parent in the tree", linking);
        }
        List<String> parts = new ArrayList<>();
        byStage.forEach((stage, waiting) -> parts.add(DaemonStatus.hosts(waiting) + " (" + stage + ")"));
        return parts.isEmpty() ? "the first login" : String.join(", ", parts);
    }

    /** What has been heard from the first awaited login that has said anything, as indented lines after a newline. */
    static String wordsSoFar(List<DaemonStatus> daemons) {
        for (DaemonStatus daemon : daemons) {
            if (daemon.isAwaited() && !daemon.words().isEmpty()) {
                return "\n  the login to " + daemon.host().name() + " has said:\n    "
                        + String.join("\n    ", daemon.words());
            }
        }
        return "";
    }
}
