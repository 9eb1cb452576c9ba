package jrun.launcher.client;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import jrun.launcher.console.Terminal;
import jrun.launcher.control.Activity;
import jrun.launcher.control.Served;
import jrun.launcher.plan.CommandPlan;
import jrun.launcher.report.RestartReport;
import jrun.launcher.runtime.Family;
import jrun.launcher.runtime.JobRuntime;
import jrun.launcher.runtime.SubmittedJob;
import jrun.launcher.runtime.job.Cause;
import jrun.os.Signal;
import jrun.rml.EventLoop;

/** {@code jrun} outside a pool: it submits one job, and closes the cluster when that has ended. */
public final class PlainRun implements Client, Served, JobRuntime.Listener {
    private final JobRuntime runtime;
    private final EventLoop loop;
    private final List<String> arguments;
    private final RestartReport report;
    private final SubmittedJob job;
    private Consumer<List<Cause>> done = causes -> {};

    public PlainRun(JobRuntime runtime, CommandPlan plan, Terminal terminal, EventLoop loop) {
        this.runtime = runtime;
        this.loop = loop;
        this.arguments = plan.invocation().arguments();
        this.report = new RestartReport(plan, terminal);
        this.job = runtime.submit(plan, terminal, report, causes -> runtime.close(causes, done));
    }

    @Override
    public void start(Consumer<List<Cause>> whenDone) {
        done = whenDone;
        runtime.start(this);
    }

    @Override
    public void onFailed(Cause cause) {
        job.fail(cause);
    }

    /** An attempt that has ranks on the host has heard of it already. */
    @Override
    public void onHostsLost(List<String> hosts, Cause.DaemonLost loss) {
        if (!job.wasLaunched()) {
            job.fail(loss);
        } else if (hosts.stream().anyMatch(job::canSpare)) {
            report.onSpareLost(loss);
        }
    }

    @Override
    public void onReserveFailed(Cause.StartFailed failure) {
        report.onReserveFailed(failure);
    }

    @Override
    public void interrupt(Signal signal) {
        job.interrupt(signal);
    }

    @Override
    public void fail(Cause cause) {
        job.fail(cause);
    }

    @Override
    public List<Activity> activities() {
        List<String> hosts = runtime.cluster().daemons().stream()
                .filter(daemon -> !runtime.cluster().isLost(daemon.name()))
                .map(daemon -> daemon.host().name())
                .toList();
        return List.of(Activity.ofJob(
                ProcessHandle.current().pid(), job, Optional.empty(), hosts, loop.nanoTime(), arguments));
    }

    @Override
    public Optional<Family> job(long id) {
        return id == ProcessHandle.current().pid() ? job.run() : Optional.empty();
    }
}
