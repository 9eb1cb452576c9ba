package jrun.launcher.plan;

import java.time.Duration;
import java.util.Optional;
import jrun.launcher.cli.Settings;
import jrun.launcher.cli.UsageException;
import jrun.protocol.Request;

/** A job as it is submitted: what it asks for, before it is known which slots it will get. */
public interface JobPlan {
    Settings settings();

    default Optional<Duration> timeLimit() {
        return settings().timeout();
    }

    /** Whether a long wait for slots is worth a word. */
    default boolean tellsOfWaiting() {
        return true;
    }

    /** It may block on the user's files, so it is never called on the event loop. */
    Placement place(Resources offer) throws UsageException;

    /** The same for a job that this one, or a descendant of it, spawns. */
    default SpawnPlan.Result place(Request.Spawn spawn, Occupancy occupancy) throws UsageException {
        throw new UsageException("this kind of job cannot spawn");
    }
}
