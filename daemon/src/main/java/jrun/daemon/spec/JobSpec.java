package jrun.daemon.spec;

import java.util.List;
import java.util.Map;

/** Everything that a daemon needs to know to start its part of a job. */
public record JobSpec(
        List<String> hosts,
        RankMap ranks,
        List<String> words,
        Map<String, String> environment,
        String directory,
        List<Shipment> shipments) {

    /** The ranks that read the launcher's stdin. */
    public int[] stdinRanks() {
        return new int[] {0};
    }

    public boolean oversubscribed(int host) {
        return false;
    }

    public int programOf(int rank) {
        return 0;
    }
}
