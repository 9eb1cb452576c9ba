package jrun.launcher.runtime.job;

import jrun.protocol.JobOrder;
import jrun.protocol.JobReport;

/** Tells a framework's nodes where rank 0's is listening, and lets the ranks start once all have reached it. */
final class CoordinatorRelay {
    private final JobDaemons daemons;
    private int reached;

    CoordinatorRelay(JobDaemons daemons) {
        this.daemons = daemons;
    }

    void onListening(JobReport.CoordinatorListening report) {
        daemons.tellAll(new JobOrder.FindCoordinator(daemons.job(), report.contact()));
    }

    void onReached(JobReport.CoordinatorReached report) {
        if (++reached == daemons.active().size() - 1) {
            daemons.tellAll(new JobOrder.CoordinatorFound(daemons.job(), report.address()));
        }
    }
}
