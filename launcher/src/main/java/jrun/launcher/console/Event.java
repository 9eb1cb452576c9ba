package jrun.launcher.console;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import jrun.protocol.RankExit;
import jrun.protocol.Usage;

/** A step in the life of a run, for {@code --events} and {@code --timing}. */
public sealed interface Event {
    /**
     * A daemon has called back.
     *
     * @param login from starting ssh or srun until the script ran
     * @param javaStart from then until the daemon dialed
     */
    record DaemonUp(String host, Duration login, Duration javaStart) implements Event {}

    record JobStarted(String id, int ranks, List<String> hosts) implements Event {}

    record RankStarted(int rank, String host, long pid) implements Event {}

    record RankEnded(int rank, String host, int status, RankExit.Manner manner, Optional<Usage> usage)
            implements Event {}

    /** Nothing of the job is left on the last of its hosts. */
    record CleanedUp(String lastHost) implements Event {}

    /**
     * An attempt has failed, and another is to follow.
     *
     * @param count 1 for the first restart
     */
    record Restarting(int count, int status, String cause, List<String> messages) implements Event {}

    /** A spawned job's number in its family, where the user's own job is 1, and who has spawned it. */
    record Lineage(int job, int parentJob, int parentRank) {}

    /** A step in the life of a spawned job. */
    record OfSpawned(Lineage lineage, Event event) implements Event {}

    /** The last of those. */
    record SpawnedEnded(int status) implements Event {}

    /** The last event. */
    record Ended(int status, String cause, List<String> messages) implements Event {}
}
