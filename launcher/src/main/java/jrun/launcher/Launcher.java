package jrun.launcher;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import jrun.daemon.ExitStatus;
import jrun.daemon.Installation;
import jrun.daemon.Tracing;
import jrun.daemon.job.Machine;
import jrun.daemon.os.Signal;
import jrun.daemon.os.Trouble;
import jrun.daemon.process.LinuxMachine;
import jrun.daemon.spec.JobSpec;
import jrun.launcher.console.Console;
import jrun.launcher.doctor.Doctor;
import jrun.launcher.job.Cause;
import jrun.launcher.options.Command;
import jrun.launcher.options.Invocation;
import jrun.launcher.options.Settings;
import jrun.launcher.output.OutputFormat;
import jrun.launcher.placement.Plan;
import jrun.launcher.report.StartContext;
import jrun.launcher.report.Verdict;
import jrun.launcher.start.Pool;
import jrun.launcher.start.PoolConfig;
import jrun.launcher.start.RemoteHosts;
import jrun.net.Addresses;
import jrun.rml.ThreadLoop;

/** Gives a {@link Task} the real clock, console, signals and hosts, runs it, and has the last word. */
final class Launcher {
    private final Invocation invocation;
    private final Settings settings;
    private final Plan plan;
    private final ThreadLoop loop = new ThreadLoop();
    private final Console console = new Console(loop);
    private final Machine ownMachine;
    private final List<Cause> causes = new ArrayList<>();

    /** A cause that came when the task may have been past caring, such as a full disk under its last output. */
    private final List<Cause> lateCauses = new ArrayList<>();

    Launcher(Invocation invocation, Settings settings, Plan plan) {
        this.invocation = invocation;
        this.settings = settings;
        this.plan = plan;
        this.ownMachine = new LinuxMachine(invocation.environment(), Installation.current(), true, false);
        Tracing.configure(settings.trace(), "launcher", line -> loop.execute(() -> console.trace(line)));
    }

    int run(Command.Run command) throws InterruptedException {
        RemoteHosts remote = new RemoteHosts(settings, plan, invocation, loop, false);
        PoolConfig config = new PoolConfig(plan.hosts(), settings.radix(), settings.callbackTimeout(), false);
        SingleJob.Planner planner = facts -> {
            JobSpec spec = plan.jobSpec(facts);
            console.use(OutputFormat.open(command, spec, invocation));
            console.list(plan.listing(spec));
            return spec;
        };
        return perform(
                new SingleJob(
                        settings,
                        planner,
                        listener -> new Pool(config, loop, remote, console, listener),
                        ownMachine,
                        loop,
                        console),
                remote);
    }

    int examine(Command.Doctor command) throws InterruptedException {
        RemoteHosts remote = new RemoteHosts(settings, plan, invocation, loop, true);
        PoolConfig config = new PoolConfig(plan.hosts(), Integer.MAX_VALUE, settings.callbackTimeout(), true);
        return perform(
                new Doctor(
                        command,
                        invocation,
                        () -> context(remote),
                        listener -> new Pool(config, loop, remote, console, listener),
                        ownMachine,
                        loop,
                        console),
                remote);
    }

    private int perform(Task task, RemoteHosts remote) throws InterruptedException {
        new UserSignals(task, loop, lateCauses::add).install();
        console.onWriteFailed(failure -> {
            Cause cause = outputFailure(failure);
            lateCauses.add(cause);
            task.fail(cause);
        });
        task.start(ended -> console.flush(() -> conclude(ended, remote)));
        loop.run();
        remote.close();
        return causes.isEmpty() ? ExitStatus.SUCCESS : causes.get(0).status();
    }

    /** After the ranks' last output. */
    private void conclude(List<Cause> ended, RemoteHosts remote) {
        console.closeJobStreams();
        causes.addAll(ended.isEmpty() && !lateCauses.isEmpty() ? lateCauses.subList(0, 1) : ended);
        if (!causes.isEmpty()) {
            Verdict.of(causes, context(remote)).forEach(console::say);
        }
        console.flush(loop::stop);
    }

    private StartContext context(RemoteHosts remote) {
        return new StartContext(
                plan.startMethod(),
                settings,
                remote.advertised().stream().map(Addresses::format).toList());
    }

    private static Cause outputFailure(IOException failure) {
        return "Broken pipe".equals(failure.getMessage())
                ? new Cause.Problem(ExitStatus.of(Signal.PIPE), "", "the reader of the output has gone (broken pipe)")
                : new Cause.Problem(
                        ExitStatus.JRUN_FAILED, "", "cannot write the output: " + Trouble.describe(failure));
    }
}
