package jrun.launcher;

import java.io.IOException;
import java.util.function.Consumer;
import java.util.function.Function;
import jrun.daemon.Installation;
import jrun.daemon.Tracing;
import jrun.daemon.job.Machine;
import jrun.daemon.process.LinuxMachine;
import jrun.daemon.spec.JobSpec;
import jrun.launcher.console.Console;
import jrun.launcher.console.Recording;
import jrun.launcher.console.Streams;
import jrun.launcher.control.ControlServer;
import jrun.launcher.doctor.Doctor;
import jrun.launcher.job.Background;
import jrun.launcher.options.Command;
import jrun.launcher.options.Invocation;
import jrun.launcher.options.Options;
import jrun.launcher.options.Settings;
import jrun.launcher.options.UsageException;
import jrun.launcher.output.OutputFormat;
import jrun.launcher.placement.Plan;
import jrun.launcher.pool.WarmPool;
import jrun.launcher.report.StartContext;
import jrun.launcher.report.Verdict;
import jrun.launcher.start.Pool;
import jrun.launcher.start.PoolConfig;
import jrun.launcher.start.RemoteHosts;
import jrun.net.Addresses;
import jrun.net.Secret;
import jrun.rml.ThreadLoop;

/** Puts together each of the three tasks that start daemons, from the real parts. */
final class Launcher {
    private final Invocation invocation;
    private final Settings settings;
    private final Plan plan;
    private final ThreadLoop loop = new ThreadLoop();
    private final Streams streams = Streams.own();
    private final Console console = new Console(loop, streams);
    private final Machine ownMachine;
    private final RemoteHosts remote;
    private final PlanningWatch watch;
    private int status;

    Launcher(Invocation invocation, Settings settings, Plan plan, PlanningWatch watch) {
        Tracing.configure(settings.trace(), "launcher", line -> loop.execute(() -> console.trace(line)));
        this.invocation = invocation;
        this.settings = settings;
        this.plan = plan;
        this.watch = watch;
        Secret secret = Secret.generate();
        this.ownMachine = LinuxMachine.ofLauncher(invocation.environment(), secret, settings.oobPorts());
        this.remote = new RemoteHosts(settings, plan, invocation, secret, loop, console::say);
        plan.warnings().forEach(console::say);
    }

    int run(Command.Run command) throws UsageException, InterruptedException {
        console.startRecording(Recording.open(command.options(), invocation, streams));
        SingleJob.Planner planner = (facts, ready, refused) -> {
            JobSpec spec = plan.jobSpec(facts);
            plan.warning(spec, facts).ifPresent(console::say);
            OutputFormat format = OutputFormat.of(command, spec, invocation);
            Consumer<OutputFormat> launch = made -> {
                console.use(made);
                console.list(plan.listing(spec));
                ready.accept(spec);
            };
            if (format.awaitsFiles()) {
                new Background(loop).run(format::makeFiles, launch, refused);
            } else {
                launch.accept(format);
            }
        };
        SingleJob job = new SingleJob(settings, planner, pools(settings.radix(), false), ownMachine, loop, console);
        try (ControlServer control = new ControlServer(loop)) {
            control.openSoon(() -> job.served(invocation.arguments()));
            return perform(job, command.options());
        }
    }

    int examine(Command.Doctor command) throws InterruptedException {
        return perform(
                new Doctor(
                        command,
                        plan.examined().orElseThrow(),
                        this::context,
                        pools(Integer.MAX_VALUE, true),
                        ownMachine,
                        loop,
                        console),
                command.options());
    }

    int keepPool(Command.Pool command) throws IOException, InterruptedException {
        try (ControlServer control = new ControlServer(loop)) {
            WarmPool.Parts parts = new WarmPool.Parts(control, ownMachine, loop, console, this::context);
            return perform(
                    new WarmPool(command, invocation, plan, pools(settings.radix(), false), parts), command.options());
        }
    }

    private Function<Pool.Listener, Pool> pools(int radix, boolean examining) {
        PoolConfig config = new PoolConfig(plan.hosts(), radix, settings.callbackTimeout(), examining);
        return listener -> new Pool(config, loop, remote, console, listener);
    }

    private int perform(Task task, Options options) throws InterruptedException {
        watch.stop();
        Session session = new Session(
                task, console, causes -> Verdict.of(causes, context()).withDefaultsNamed(causes.get(0), options));
        new UserSignals(task, loop, session::interrupt).install();
        Installation.holdOpenSoon(loop);
        session.start(ended -> {
            status = ended;
            loop.stop();
        });
        loop.run();
        remote.close();
        return status;
    }

    private StartContext context() {
        return new StartContext(
                plan.startMethod(),
                settings,
                remote.advertised().stream().map(Addresses::format).toList(),
                remote.acceptFailure());
    }
}
