package jrun.launcher;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import jrun.daemon.process.LinuxMachine;
import jrun.daemon.process.RankLinks;
import jrun.launcher.cli.Command;
import jrun.launcher.cli.Invocation;
import jrun.launcher.cli.Options;
import jrun.launcher.cli.Settings;
import jrun.launcher.cli.UsageException;
import jrun.launcher.client.Client;
import jrun.launcher.client.CommandSession;
import jrun.launcher.client.PlainRun;
import jrun.launcher.client.doctor.Doctor;
import jrun.launcher.client.pool.PoolServer;
import jrun.launcher.client.sweep.Sweep;
import jrun.launcher.cluster.Cluster;
import jrun.launcher.cluster.ClusterConfig;
import jrun.launcher.cluster.RemoteHosts;
import jrun.launcher.console.Console;
import jrun.launcher.console.Recording;
import jrun.launcher.console.Streams;
import jrun.launcher.control.ControlServer;
import jrun.launcher.plan.CommandPlan;
import jrun.launcher.plan.Plan;
import jrun.launcher.rendezvous.Leader;
import jrun.launcher.report.ExitReport;
import jrun.launcher.report.StartContext;
import jrun.launcher.runtime.Background;
import jrun.launcher.runtime.JobRuntime;
import jrun.net.Addresses;
import jrun.net.InterfaceFilter;
import jrun.net.Secret;
import jrun.os.ProcessLimits;
import jrun.os.Signal;
import jrun.os.Tracing;
import jrun.protocol.ClusterOrder;
import jrun.rml.ThreadLoop;
import jrun.start.BootstrapInput;
import jrun.start.Host;
import jrun.start.Preload;
import jrun.start.StartMethod;

/** Puts the runtime together from the real parts, and runs one of its clients on it. */
final class Launcher {
    private final Invocation invocation;
    private final Settings settings;
    private final Plan plan;
    private final Optional<Leader> leader;
    private final ThreadLoop loop;
    private final Streams streams = Streams.own();
    private final Console console;
    private final Background background;
    private final LinuxMachine ownMachine;
    private final RemoteHosts remote;
    private final PlanningWatch watch;
    private int status;

    Launcher(Invocation invocation, Settings settings, Plan plan, Optional<Leader> leader, PlanningWatch watch) {
        this.leader = leader;
        this.loop = leader.isPresent() ? leader.get().loop() : new ThreadLoop();
        this.console = new Console(loop, streams);
        this.background = Background.of(loop);
        Tracing.configure(settings.trace(), "launcher", line -> loop.execute(() -> console.trace(line)));
        this.invocation = invocation;
        this.settings = settings;
        this.plan = plan;
        this.watch = watch;
        Secret secret = leader.isPresent() ? leader.get().clusterSecret() : Secret.generate();
        this.ownMachine = LinuxMachine.ofLauncher(
                invocation.environment(),
                secret,
                new RankLinks(
                        settings.oobPorts(),
                        plan.allHosts().stream().allMatch(Host::own),
                        InterfaceFilter.of(settings.oobInclude(), settings.oobExclude()),
                        settings.connectTimeout(),
                        settings.heartbeatTimeout(),
                        settings.encrypt()));
        if (plan.hosts().stream().anyMatch(Host::local)) {
            ownMachine.expectJobs();
        }
        this.remote = new RemoteHosts(settings, plan, invocation, secret, leader, loop, console::say);
        plan.warnings().forEach(console::say);
    }

    int run(Command.Run command) throws UsageException, InterruptedException {
        console.startRecording(Recording.open(command.options(), invocation, streams, ProcessLimits.INHERITED));
        JobRuntime runtime = runtime(false);
        PlainRun client = new PlainRun(
                runtime, new CommandPlan(command, invocation, plan, ProcessLimits.INHERITED), console, loop);
        try (ControlServer control = new ControlServer(loop)) {
            control.openSoon(client);
            return serve(runtime, client, command.options());
        }
    }

    int examine(Command.Doctor command) throws UsageException, InterruptedException {
        JobRuntime runtime = runtime(true);
        Doctor client =
                new Doctor(command, invocation, plan.examined().orElseThrow(), this::context, runtime, loop, console);
        return serve(runtime, client, command.options());
    }

    int keepPool(Command.Pool command) throws InterruptedException {
        JobRuntime runtime = runtime(false);
        PoolServer.Parts parts = new PoolServer.Parts(
                command.settings(), runtime, loop, background, invocation.environment(), this::context);
        try (ControlServer control = new ControlServer(loop)) {
            return serve(runtime, new PoolServer(command, invocation, control, console, parts), command.options());
        }
    }

    int sweep(Command.Sweep command) throws UsageException, InterruptedException {
        JobRuntime runtime = runtime(false);
        Sweep.Parts parts = new Sweep.Parts(command, invocation, runtime, loop, background, this::context);
        Sweep client = new Sweep(parts, console, streams);
        try (ControlServer control = new ControlServer(loop)) {
            control.openSoon(client);
            return serve(runtime, client, command.pool().options());
        }
    }

    private JobRuntime runtime(boolean examining) {
        // A daemon could not make a second tunnel to be adopted through, and the launcher has a login to each anyway.
        int radix = examining || settings.oobTunnel() ? Integer.MAX_VALUE : settings.radix();
        ClusterConfig config = new ClusterConfig(
                plan.hosts(),
                plan.reserve(),
                leader.map(Leader::mostReplacements).orElse(0),
                radix,
                treeLaunch(),
                leader.isPresent() ? Duration.ZERO : settings.waitForHosts(),
                settings.callbackTimeout(),
                settings.heartbeatTimeout(),
                examining);
        return new JobRuntime(
                plan, listener -> new Cluster(config, loop, remote, ownMachine, console, listener), loop, background);
    }

    /** The schedulers start daemons by trees of their own. */
    private Optional<ClusterOrder.LoginSettings> treeLaunch() {
        StartMethod method = plan.startMethod();
        return settings.treeLaunch() && (method == StartMethod.SSH || method == StartMethod.FORK)
                ? Optional.of(new ClusterOrder.LoginSettings(
                        method == StartMethod.FORK ? List.of() : settings.loginAgent(),
                        settings.java(),
                        settings.concurrentLogins(),
                        BootstrapInput.variablesIn(invocation.environment())))
                : Optional.empty();
    }

    /** Runs the event loop until the client is done. */
    private int serve(JobRuntime runtime, Client client, Options options) throws InterruptedException {
        watch.stop();
        CommandSession session = new CommandSession(
                client, console, causes -> ExitReport.of(causes, context()).withDefaultsNamed(causes.get(0), options));
        Consumer<Signal> interruptions = session::interrupt;
        if (leader.isPresent()) {
            runtime.expectReplacements(settings.waitForHosts());
            interruptions = leader.get().serve(runtime::addReplacement, interruptions);
        }
        UserSignals.install(runtime, client, loop, interruptions);
        Preload.holdOpenSoon(loop);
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
