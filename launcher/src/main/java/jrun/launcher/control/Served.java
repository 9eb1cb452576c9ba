package jrun.launcher.control;

import java.util.List;
import java.util.Optional;
import jrun.launcher.job.JobRun;

/** What a launcher offers on its control socket. All calls are on the event loop. */
public interface Served {
    List<Activity> activities();

    /** The running job with this {@link Activity#id}. */
    Optional<JobRun> job(long id);

    /** Takes a job, and returns who is to hear the client's further requests; nobody, unless this is a pool. */
    default Optional<Connection.Listener<Request>> submit(Request.Submit submission, Connection<Reply> client) {
        return Optional.empty();
    }
}
