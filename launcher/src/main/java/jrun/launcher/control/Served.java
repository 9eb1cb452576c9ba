package jrun.launcher.control;

import java.util.List;
import java.util.Optional;
import jrun.launcher.runtime.Family;

/** What a launcher offers on its control socket. All calls are on the event loop. */
public interface Served {
    List<Activity> activities();

    /** The running job with this {@link Activity#id}. */
    Optional<Family> job(long id);
}
