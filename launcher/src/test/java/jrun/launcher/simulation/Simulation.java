package jrun.launcher.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import jrun.launcher.cli.Command;
import jrun.launcher.cli.Invocation;
import jrun.launcher.cli.Settings;
import jrun.launcher.cli.UsageException;
import jrun.launcher.client.Client;
import jrun.launcher.client.PlainRun;
import jrun.launcher.cluster.Cluster;
import jrun.launcher.cluster.ClusterConfig;
import jrun.launcher.console.Terminal;
import jrun.launcher.plan.CommandPlan;
import jrun.launcher.plan.Plan;
import jrun.launcher.report.ExitReport;
import jrun.launcher.report.StartContext;
import jrun.launcher.runtime.Background;
import jrun.launcher.runtime.JobRuntime;
import jrun.launcher.runtime.job.Cause;
import jrun.os.ProcessLimits;
import jrun.protocol.ClusterOrder;
import jrun.protocol.Messenger;
import jrun.start.StartMethod;

/**
 * One run of a {@link Scenario}, as a plain run or as a pool. The {@link Oracle} and the terminal check each event as
 * it happens; this adds what must hold at the end of every run, and leaves the expected ending to the test.
 */
final class Simulation {
    private static final int STEP_LIMIT = 2_000_000;
    private static final Duration TIME_LIMIT = Duration.ofDays(1);
    private static final Duration STEADY_LATENCY = Duration.ofNanos(100_000);
    private static final Duration PLANNING = Duration.ofMillis(20);
    private static final List<Duration> LATENCIES =
            List.of(Duration.ofMillis(1), Duration.ofMillis(20), Duration.ofMillis(100));

    private final World world;
    private final Station launcher;
    private final SimulatedHosts cluster;
    private final SimulatedMachine head;
    private final JobRuntime runtime;
    private final Client client;
    private boolean over;

    /** Starts the launcher of a plain run. Nothing more happens until it is run. */
    Simulation(Scenario scenario, long seed) throws UsageException {
        this(scenario, seed, Mode.PLAIN);
    }

    enum Mode {
        PLAIN,
        /** With a cluster that tries every host, as the doctor's does. */
        EXAMINING,
        /** The scenario gives only the hosts and their slots, and the test submits the jobs. */
        POOL,
        /** A plain run on a network with no chance in it, and of any length. */
        STEADY
    }

    Simulation(Scenario scenario, long seed, Mode mode) throws UsageException {
        Invocation invocation = scenario.invocation();
        Command.Run command = (Command.Run) Command.parse(invocation);
        Settings settings = command.settings();
        Plan plan = Plan.of(command, invocation);
        Scheduler scheduler = new Scheduler(seed);
        Duration latency = LATENCIES.get(scheduler.random().nextInt(LATENCIES.size()));
        if (mode == Mode.STEADY) {
            scheduler.makeSteady();
            latency = STEADY_LATENCY;
        }
        world = new World(scheduler, scenario, settings, latency, new HashMap<>(), new ArrayList<>(), new Timeline());
        launcher = new Station(Messenger.LAUNCHER, world);
        cluster = new SimulatedHosts(world, launcher);
        VirtualLoop loop = launcher.loop();
        head = new SimulatedMachine(world, loop);
        Terminal terminal = mode == Mode.POOL
                ? new SimulatedTerminal(world, loop, new Oracle(0, timeline()), timeline())
                : new SimulatedJob(world, loop, scenario.size(), scenario.program(), timeline()).terminal();
        ClusterConfig config = new ClusterConfig(
                plan.hosts(),
                plan.reserve(),
                0,
                settings.radix(),
                settings.treeLaunch()
                        ? Optional.of(new ClusterOrder.LoginSettings(
                                List.of("ssh"), Optional.empty(), settings.concurrentLogins(), Map.of()))
                        : Optional.empty(),
                settings.waitForHosts(),
                settings.callbackTimeout(),
                settings.heartbeatTimeout(),
                mode == Mode.EXAMINING);
        runtime = new JobRuntime(
                plan,
                listener -> new Cluster(config, loop, cluster, head, terminal, listener),
                loop,
                new Background(loop, step -> loop.soon(PLANNING, step)));
        if (mode == Mode.POOL) {
            client = null;
        } else {
            client = new PlainRun(
                    runtime, new CommandPlan(command, invocation, plan, ProcessLimits.INHERITED), terminal, loop);
            client.start(causes -> {
                world.jobs().get(0).onEnded(causes);
                onClosed();
            });
        }
    }

    Simulation runUntil(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            assertThat(step())
                    .as("the run goes on until the condition holds: %s", this)
                    .isTrue();
        }
        return this;
    }

    Simulation runUntil(Timeline.Moment moment) {
        while (timeline().steps() < moment.step()) {
            assertThat(step()).as("the run is the same as before").isTrue();
        }
        return this;
    }

    Simulation runUntil(Stage stage) {
        while (timeline().stage().compareTo(stage) < 0) {
            assertThat(step()).as("the run reaches %s: %s", stage, this).isTrue();
        }
        return this;
    }

    /** Runs until nothing more can happen anywhere, which may be well after the launcher has gone. */
    Simulation finish() {
        boolean going = true;
        while (going) {
            going = step();
        }
        assertThat(launcher.loop().isDead())
                .as("the launcher has ended: %s", this)
                .isTrue();
        assertThat(cluster.nodes().stream().filter(Node::hasDaemonRunning).map(Node::host))
                .as("hosts on which a daemon is left")
                .isEmpty();
        world.jobs().forEach(SimulatedJob::check);
        return this;
    }

    /** Sends the launcher a signal, which it handles as its next event. */
    void signal(Consumer<Client> handler) {
        launcher.loop().take(() -> handler.accept(client));
    }

    /** The same for the signals that go straight to the runtime. */
    void signalRuntime(Consumer<JobRuntime> handler) {
        launcher.loop().take(() -> handler.accept(runtime));
    }

    void killLauncher() {
        head.onDaemonKilled();
        launcher.kill();
        exitLauncher();
    }

    void after(Duration delay, Runnable event) {
        world.scheduler().after(delay, event);
    }

    List<Cause> causes() {
        return world.jobs().get(0).causes();
    }

    int status() {
        return world.jobs().get(0).status();
    }

    /** The launcher's last words. */
    List<String> messages() {
        StartContext context = new StartContext(StartMethod.SSH, world.settings(), List.of(), Optional.empty());
        return causes().isEmpty() ? List.of() : ExitReport.of(causes(), context).messages();
    }

    Station launcher() {
        return launcher;
    }

    SimulatedHosts cluster() {
        return cluster;
    }

    SimulatedTerminal terminal() {
        return world.jobs().get(0).terminal();
    }

    World world() {
        return world;
    }

    JobRuntime runtime() {
        return runtime;
    }

    Oracle oracle() {
        return world.jobs().get(0).oracle();
    }

    Timeline timeline() {
        return world.timeline();
    }

    @Override
    public String toString() {
        return world.scenario() + "; " + timeline().stage() + " at step "
                + timeline().steps() + "; "
                + world.jobs().stream()
                        .map(job -> job.oracle() + (job.hasEnded() ? "; " + job.causes() : ""))
                        .toList();
    }

    private boolean step() {
        if (timeline().steps() > STEP_LIMIT || world.scheduler().nowNs() > TIME_LIMIT.toNanos()) {
            throw new AssertionError("the run goes on for ever: " + this);
        }
        boolean stepped = world.scheduler().step();
        if (!world.scheduler().isSteady()) {
            timeline().onStep(world.scheduler().nowNs());
        }
        return stepped;
    }

    void onClosed() {
        assertThat(over).as("the cluster has closed before").isFalse();
        over = true;
        timeline().reach(Stage.OVER);
        launcher.loop().execute(this::exitLauncher);
    }

    /** Its ssh processes see their stdin end. */
    private void exitLauncher() {
        launcher.close();
        cluster.nodes().forEach(Node::closeStdin);
    }
}
