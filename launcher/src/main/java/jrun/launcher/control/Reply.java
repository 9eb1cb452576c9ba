package jrun.launcher.control;

import java.util.List;
import jrun.launcher.job.JobView;

/** A running launcher's answer to a {@link Request}. */
public sealed interface Reply {
    record Activities(List<Activity> activities) implements Reply {}

    record View(JobView view) implements Reply {}
}
