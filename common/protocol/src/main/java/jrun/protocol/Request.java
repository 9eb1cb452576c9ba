package jrun.protocol;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a rank asks of the launcher, whichever front end it speaks. Each gets one {@link Reply}. */
@SuppressWarnings("ArrayRecordComponent") // Payloads are never changed or compared.
public sealed interface Request {
    /**
     * Start a job. The reply describes it, once all its ranks have started.
     *
     * @param library the native MPI library in whose MPI_Init the new ranks will meet the asker, if any
     * @param keys what the front end for that library needs to know in the new job, such as the first PMI keys
     */
    record Spawn(List<App> apps, Optional<MpiLibrary> library, Map<String, String> keys) implements Request {
        public long size() {
            return apps.stream().mapToLong(App::count).sum();
        }
    }

    /**
     * One program of a {@link Spawn}.
     *
     * @param directory the asker's working directory, absolute
     * @param info MPI's info keys, under the names that its users know
     */
    record App(
            List<String> command,
            int count,
            String directory,
            Map<String, String> variables,
            Map<String, String> info) {}

    /**
     * Give a name a value, until the asker leaves its job.
     *
     * @param jobOnly whether other jobs are not to see it
     * @param once whether the first look-up takes it away; such a name may have several values, which take turns
     */
    record Publish(String name, Datum value, boolean jobOnly, boolean once) implements Request {}

    /** Its type is 0 for plain bytes or text, and otherwise one of PMIx's */
    record Datum(int type, byte[] bytes) {}

    /**
     * Find the value of a name.
     *
     * @param patience how long to wait for someone to publish it
     * @param awaited what the asker waits for, as the end of a sentence for the user
     */
    record Lookup(String name, Duration patience, String awaited) implements Request {}

    /** Take back one of the job's names or, if there is no name, all of the asker's. */
    record Unpublish(Optional<String> name) implements Request {}

    /** Describe the running job with this {@link Launch#uniqueId}, and tell of its ranks' ends from now on. */
    record Describe(String id) implements Request {}

    /** From now on, the failure of either job is to end the other, or is not to. */
    record Connect(int other, boolean connected) implements Request {}
}
