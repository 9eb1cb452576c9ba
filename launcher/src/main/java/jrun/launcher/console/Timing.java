package jrun.launcher.console;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import jrun.launcher.text.Table;

/** The table of {@code --timing}. A phase ends with the last event of its kind, which comes from the slowest host. */
final class Timing {
    private final Map<Phase, End> ends = new EnumMap<>(Phase.class);
    private final LongSupplier start;

    private enum Phase {
        PLAN("JVM start and planning"),
        CALL_BACK("starting daemons"),
        RESTARTS("earlier attempts"),
        LAUNCH("tree, or waiting in a pool"),
        SPAWN("starting ranks"),
        RUN("ranks running"),
        CLEAN_UP("drain and clean-up"),
        EXIT("daemons' exit and last output");

        private final String label;

        Phase(String label) {
            this.label = label;
        }
    }

    Timing(LongSupplier start) {
        this.start = start;
        end(Phase.PLAN, "");
    }

    void record(Event event) {
        if (event instanceof Event.DaemonUp && ends.containsKey(Phase.LAUNCH)) {
            end(Phase.RUN, "");
        } else if (event instanceof Event.DaemonUp daemon) {
            String parts = " (login " + daemon.login().toMillis() + " ms, Java "
                    + daemon.javaStart().toMillis() + " ms)";
            end(Phase.CALL_BACK, daemon.host() + (daemon.login().isZero() ? "" : parts));
        } else if (event instanceof Event.Restarting) {
            ends.keySet().removeAll(EnumSet.range(Phase.LAUNCH, Phase.CLEAN_UP));
            end(Phase.RESTARTS, "");
        } else if (event instanceof Event.JobStarted) {
            end(Phase.LAUNCH, "");
        } else if (event instanceof Event.RankStarted rank) {
            end(Phase.SPAWN, rank.host());
        } else if (event instanceof Event.RankEnded rank) {
            end(Phase.RUN, rank.host() + " (rank " + rank.rank() + ")");
        } else if (event instanceof Event.CleanedUp cleanedUp) {
            end(Phase.CLEAN_UP, cleanedUp.lastHost());
        } else if (event instanceof Event.OfSpawned) {
            // They are no phase of the launch, but the ranks are not done until they are.
            ends.remove(Phase.CLEAN_UP);
            end(Phase.RUN, "");
        } else {
            end(Phase.EXIT, "");
        }
    }

    String table() {
        long startMillis = start.getAsLong();
        long previousMillis = startMillis;
        List<List<String>> rows = new ArrayList<>(List.of(List.of("phase", "ms", "slowest host")));
        for (Map.Entry<Phase, End> phase : ends.entrySet()) {
            long endMillis = Math.max(phase.getValue().millis, previousMillis);
            rows.add(List.of(phase.getKey().label, Long.toString(endMillis - previousMillis), phase.getValue().host));
            previousMillis = endMillis;
        }
        rows.add(List.of("total", Long.toString(previousMillis - startMillis), ""));
        return "timing:\n" + Table.of("  ", rows).stripTrailing();
    }

    private void end(Phase phase, String host) {
        ends.put(phase, new End(System.currentTimeMillis(), host));
    }

    private record End(long millis, String host) {}
}
