package jrun.launcher.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import jrun.daemon.ExitStatus;
import jrun.daemon.message.Messenger;
import jrun.launcher.Task;
import jrun.launcher.Tasks;
import jrun.launcher.allocation.StartMethod;
import jrun.launcher.job.Cause;
import jrun.launcher.options.Command;
import jrun.launcher.options.Invocation;
import jrun.launcher.options.Settings;
import jrun.launcher.options.UsageException;
import jrun.launcher.placement.Plan;
import jrun.launcher.report.StartContext;
import jrun.launcher.report.Verdict;
import jrun.launcher.start.Pool;
import jrun.launcher.start.PoolConfig;

/**
 * One run of a {@link Scenario}. The {@link Ledger} and the terminal check each event as it happens; this adds what
 * must hold at the end of every run, and leaves the expected verdict to the test.
 */
final class Simulation {
    private static final int STEP_LIMIT = 2_000_000;
    private static final Duration TIME_LIMIT = Duration.ofDays(1);
    private static final List<Duration> LATENCIES =
            List.of(Duration.ofMillis(1), Duration.ofMillis(20), Duration.ofMillis(100));

    private final World world;
    private final Station launcher;
    private final Cluster cluster;
    private final SimulatedMachine head;
    private final SimulatedTerminal terminal;
    private final Task task;
    private List<Cause> verdict;

    /** Starts the launcher. Nothing more happens until it is run. */
    Simulation(Scenario scenario, long seed) throws UsageException {
        this(scenario, seed, false);
    }

    private Simulation(Scenario scenario, long seed, boolean examining) throws UsageException {
        Invocation invocation = scenario.invocation();
        Command.Run command = (Command.Run) Command.parse(invocation);
        Settings settings = command.settings();
        Plan plan = Plan.of(command, invocation);

        Scheduler scheduler = new Scheduler(seed);
        Timeline timeline = new Timeline();
        Duration latency = LATENCIES.get(scheduler.random().nextInt(LATENCIES.size()));
        Ledger ledger = new Ledger(scenario.size(), timeline);
        world = new World(scheduler, scenario, settings, latency, new HashMap<>(), ledger, timeline);
        launcher = new Station(Messenger.LAUNCHER, world);
        cluster = new Cluster(world, launcher);
        head = new SimulatedMachine(world, launcher.loop());
        terminal = new SimulatedTerminal(world, launcher.loop());

        PoolConfig config = new PoolConfig(plan.hosts(), settings.radix(), settings.callbackTimeout(), examining);
        Function<Pool.Listener, Pool> pools =
                listener -> new Pool(config, launcher.loop(), cluster, terminal, listener);
        task = Tasks.singleJob(
                settings, plan, () -> timeline.reach(Stage.LAUNCH), pools, head, launcher.loop(), terminal);
        task.start(this::onVerdict);
    }

    /** With a pool that tries every host. */
    static Simulation ofExamination(Scenario scenario, long seed) throws UsageException {
        return new Simulation(scenario, seed, true);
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
        ledger().checkNoRankIsLeft();
        if (verdict != null && verdict.isEmpty()) {
            ledger().checkNothingIsOwed();
            ledger().checkAllOutputWasShown();
        }
        return this;
    }

    /** Sends the launcher a signal, which it handles as its next event. */
    void signal(Consumer<Task> handler) {
        launcher.loop().take(() -> handler.accept(task));
    }

    void killLauncher() {
        head.onDaemonKilled();
        exitLauncher();
    }

    void after(Duration delay, Runnable event) {
        world.scheduler().after(delay, event);
    }

    List<Cause> causes() {
        assertThat(verdict).as("the verdict").isNotNull();
        return verdict;
    }

    int status() {
        return causes().isEmpty() ? ExitStatus.SUCCESS : causes().get(0).status();
    }

    /** The launcher's last words. */
    List<String> messages() {
        StartContext context = new StartContext(StartMethod.SSH, world.settings(), List.of(), Optional.empty());
        return causes().isEmpty() ? List.of() : Verdict.of(causes(), context).messages();
    }

    Station launcher() {
        return launcher;
    }

    Cluster cluster() {
        return cluster;
    }

    SimulatedTerminal terminal() {
        return terminal;
    }

    Ledger ledger() {
        return world.ledger();
    }

    Timeline timeline() {
        return world.timeline();
    }

    @Override
    public String toString() {
        return world.scenario() + "; " + timeline().stage() + " at step "
                + timeline().steps() + "; " + ledger() + (verdict == null ? "" : "; " + messages());
    }

    private boolean step() {
        if (timeline().steps() > STEP_LIMIT || world.scheduler().nowNs() > TIME_LIMIT.toNanos()) {
            throw new AssertionError("the run goes on for ever: " + this);
        }
        boolean stepped = world.scheduler().step();
        timeline().onStep(world.scheduler().nowNs());
        return stepped;
    }

    private void onVerdict(List<Cause> causes) {
        assertThat(verdict).as("an earlier verdict").isNull();
        verdict = causes;
        timeline().reach(Stage.OVER);
        launcher.loop().execute(this::exitLauncher);
    }

    /** Its ssh processes see their stdin end. */
    private void exitLauncher() {
        launcher.close();
        cluster.nodes().forEach(Node::closeStdin);
    }
}
