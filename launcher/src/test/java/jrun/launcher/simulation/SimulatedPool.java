package jrun.launcher.simulation;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import jrun.launcher.cli.Command;
import jrun.launcher.cli.Invocation;
import jrun.launcher.cli.UsageException;
import jrun.launcher.plan.CommandPlan;
import jrun.launcher.plan.JobPlan;
import jrun.launcher.plan.Plan;
import jrun.launcher.report.RestartReport;
import jrun.launcher.runtime.JobRuntime;
import jrun.launcher.runtime.job.Cause;
import jrun.os.ProcessLimits;

/** A runtime that is kept open, with the test as its clients. */
final class SimulatedPool implements JobRuntime.Listener {
    private final Simulation run;
    private final List<String> lostHosts = new ArrayList<>();
    private boolean ready;

    SimulatedPool(Scenario hosts, long seed) throws UsageException {
        run = new Simulation(hosts, seed, Simulation.Mode.POOL);
        run.runtime().start(this);
        run.runUntil(() -> ready);
    }

    Simulation run() {
        return run;
    }

    List<String> lostHosts() {
        return lostHosts;
    }

    SimulatedJob submit(int size, IntFunction<List<Step>> program, String... options) throws UsageException {
        return submit(size, program, plan -> plan, options);
    }

    /** @param changed stands between the runtime and the plan of the command */
    SimulatedJob submit(int size, IntFunction<List<Step>> program, UnaryOperator<JobPlan> changed, String... options)
            throws UsageException {
        List<String> words = new ArrayList<>(List.of("-np", "" + size));
        words.addAll(List.of(options));
        Invocation invocation = Scenario.invocationOf(words, run.world().jobs().size());
        Command.Run command = (Command.Run) Command.parse(invocation);
        Plan plan = Plan.inPool(command, invocation, run.runtime().resources().pool());
        SimulatedJob job = new SimulatedJob(run.world(), run.launcher().loop(), size, program, new Timeline());
        CommandPlan planned = new CommandPlan(command, invocation, plan, ProcessLimits.INHERITED);
        RestartReport restarts = new RestartReport(planned, job.terminal());
        job.onSubmitted(run.runtime().submit(changed.apply(planned), job.terminal(), restarts, causes -> {
            job.onEnded(causes);
            job.submitted().release();
        }));
        return job;
    }

    void pass(Duration time) {
        AtomicBoolean passed = new AtomicBoolean();
        run.after(time, () -> passed.set(true));
        run.runUntil(passed::get);
    }

    /** Lets every job end, closes the pool, and checks what must hold after any run. */
    void finish() {
        run.runUntil(() -> run.world().jobs().stream().allMatch(SimulatedJob::hasEnded));
        run.runtime().close(List.of(), none -> run.onClosed());
        run.finish();
    }

    @Override
    public void onReady() {
        ready = true;
    }

    @Override
    public void onFailed(Cause cause) {
        throw new AssertionError("the pool has failed: " + cause);
    }

    @Override
    public void onHostsLost(List<String> hosts, Cause.DaemonLost loss) {
        lostHosts.addAll(hosts);
    }
}
