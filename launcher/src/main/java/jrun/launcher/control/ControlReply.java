package jrun.launcher.control;

import java.util.List;
import jrun.launcher.runtime.Family;
import jrun.launcher.runtime.job.JobView;

/** A running launcher's answer to a {@link ControlRequest}. */
public sealed interface ControlReply {
    record Activities(List<Activity> activities) implements ControlReply {}

    record View(JobView view) implements ControlReply {}

    /** In place of a {@link View}, while a job that was spawned is running. */
    record Views(List<Family.View> jobs) implements ControlReply {}
}
