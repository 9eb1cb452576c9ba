package jrun.launcher.runtime;

import java.util.List;
import jrun.launcher.cluster.DaemonStatus;
import jrun.launcher.runtime.job.RunningJobs;
import jrun.rml.EventLoop;

/** A ready runtime, as a family needs it. */
interface FamilyRuntime {
    EventLoop loop();

    Background background();

    Ledger ledger();

    RunningJobs running();

    /** When {@code settled} runs, each of these hosts is in the ledger or has left its reserve for good. */
    void startFromReserve(List<DaemonStatus> daemons, Runnable settled);

    /** A job may now be able to start, or to let others. */
    void onChanged();
}
