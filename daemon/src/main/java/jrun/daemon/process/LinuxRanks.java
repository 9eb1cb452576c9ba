package jrun.daemon.process;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import jrun.daemon.command.Coordinator;
import jrun.daemon.command.FrameworkVariables;
import jrun.daemon.command.NodeContext;
import jrun.daemon.command.RankCommand;
import jrun.daemon.command.RankCommands;
import jrun.daemon.command.SuppliedVariables;
import jrun.daemon.files.Cache;
import jrun.daemon.files.Delivery;
import jrun.daemon.inspect.UsageMeter;
import jrun.daemon.job.Ranks;
import jrun.daemon.pmi.PmiFrontEnd;
import jrun.daemon.pmix.PmixFrontEnd;
import jrun.daemon.pmix.PmixServer;
import jrun.daemon.wireup.FrontEnd;
import jrun.daemon.wireup.JavaFrontEnd;
import jrun.daemon.wireup.JobResources;
import jrun.daemon.wireup.RankSockets;
import jrun.daemon.wireup.WireUp;
import jrun.os.ErrorText;
import jrun.os.ProcessLimits;
import jrun.os.Self;
import jrun.os.Signal;
import jrun.os.Threads;
import jrun.os.exec.CannotStartException;
import jrun.os.hardware.NodeFacts;
import jrun.protocol.Answers;
import jrun.protocol.JobChannel;
import jrun.protocol.JobOrder;
import jrun.protocol.JobReport;
import jrun.protocol.RankExit;
import jrun.rml.EventLoop.Timer;
import org.jspecify.annotations.Nullable;

/** Prepares a node for a job and starts its ranks one by one, on a thread of its own, since all of that blocks. */
final class LinuxRanks implements Ranks {
    /** Its value is one daemon's and one attempt's, since two daemons may see each other's processes. */
    static final String MARKER_VARIABLE = "JRUN_WARDEN";

    private static final Duration SWEEP_DEADLINE = Duration.ofSeconds(10);

    /** Far longer than starting one rank takes, unless a file system hangs. */
    private static final Duration STOP_DEADLINE = Duration.ofSeconds(2);

    private final LinuxMachine machine;
    private final JobChannel channel;
    private final WireUp wireUp;
    private final Events events;
    private final Cache cache;
    private final Answers answers;
    private final Delivery delivery;
    private final Optional<UsageMeter> meter;
    private final Map<Integer, ProcessHandle> running = new HashMap<>();
    private final Set<Integer> unstarted = new TreeSet<>();
    private boolean anyFailed;
    private boolean swept;

    private volatile @Nullable Warden warden;
    private volatile @Nullable LinuxJobResources made;
    private volatile @Nullable RankSockets sockets;
    private volatile @Nullable PmixServer pmix;
    private volatile boolean stopped;

    LinuxRanks(LinuxMachine machine, JobChannel channel, WireUp wireUp, Events events) {
        this.machine = machine;
        this.channel = channel;
        this.wireUp = wireUp;
        this.events = events;
        this.cache = new Cache(machine.environment());
        this.answers = new Answers(channel);
        this.delivery = new Delivery(channel, cache, answers);
        this.meter = channel.launch().measured() ? Optional.of(new UsageMeter()) : Optional.empty();
        for (int rank : channel.ranks()) {
            unstarted.add(rank);
        }
        Threads.start("start ranks", this::startAll);
    }

    @Override
    public void stopStarting() {
        stopped = true;
        answers.cancel();
        if (!unstarted.isEmpty()) {
            channel.loop().schedule(STOP_DEADLINE, this::giveUpOnStarting);
        }
    }

    private void giveUpOnStarting() {
        if (!unstarted.isEmpty()) {
            channel.report(new JobReport.Notice(
                    channel.job(),
                    "the ranks never started, since jrun was still waiting for the program, its working"
                            + " directory or the cache; a file system may be hanging"));
            onNoMoreStarts();
        }
    }

    private void onNoMoreStarts() {
        for (int rank : List.copyOf(unstarted)) {
            unstarted.remove(rank);
            events.onEnded(RankExit.neverStarted(rank));
        }
    }

    @Override
    public void signal(Signal signal) {
        Warden current = warden;
        if (current != null && !current.signalAll(signal)) {
            // Java can still send the two that matter most, if only to the ranks themselves.
            if (signal == Signal.TERM) {
                running.values().forEach(ProcessHandle::destroy);
            } else if (signal == Signal.KILL) {
                running.values().forEach(ProcessHandle::destroyForcibly);
            }
        }
    }

    @Override
    public void kill(long pid) {
        Warden current = warden;
        if (current != null) {
            current.kill(pid);
        }
    }

    @Override
    public void onAnswer(JobOrder answer) {
        answers.add(answer);
    }

    @Override
    public void sweep(Consumer<Boolean> done) {
        PmixServer server = pmix;
        if (server == null) {
            sweepNow(done);
        } else {
            server.afterLastMessages(() -> {
                server.close();
                sweepNow(done);
            });
        }
    }

    private void sweepNow(Consumer<Boolean> done) {
        RankSockets open = sockets;
        if (open != null) {
            open.close();
        }

        Warden current = warden;
        warden = null;
        Timer deadline = channel.loop().schedule(SWEEP_DEADLINE, () -> onSwept(false, done));
        boolean failed = anyFailed;
        Threads.start("sweep", () -> {
            Optional.ofNullable(made).ifPresent(LinuxJobResources::removeIfUnused);
            boolean clean = current == null || Wardens.release(current);
            if (failed) {
                warnOfChangedInstallation();
            }
            cache.release();
            channel.loop().execute(deadline::cancel);
            channel.loop().execute(() -> onSwept(clean, done));
        });
    }

    private void onSwept(boolean clean, Consumer<Boolean> done) {
        if (!swept) {
            swept = true;
            if (!clean) {
                channel.report(new JobReport.Notice(
                        channel.job(),
                        "the clean-up did not finish: processes with " + markerEntry()
                                + " in their environment, and jrun-* directories, may be left"));
            }
            done.accept(clean);
        }
    }

    private void warnOfChangedInstallation() {
        machine.installation().changeSinceStart().ifPresent(this::notice);
    }

    private String marker() {
        return channel.launch().uniqueId() + "." + channel.host().number();
    }

    private String markerEntry() {
        return MARKER_VARIABLE + "=" + marker();
    }

    /** On the loop, so that the warden can tell when that has stopped. */
    private void feedWarden(Duration tick) {
        Warden current = warden;
        if (current != null) {
            current.feed();
            channel.loop().schedule(tick, () -> feedWarden(tick));
        }
    }

    private void startAll() {
        try {
            Warden acquired = Wardens.acquire(machine.installation(), markerEntry());
            warden = acquired;
            // Inside the launcher, a loop that has stopped starts no other attempt, and Ctrl-Z stops it on purpose.
            if (channel.launch().restartable() && !machine.launcherHost()) {
                Duration tick = acquired.sweepUnlessFedWithin(machine.links().heartbeatTimeout());
                channel.loop().execute(() -> feedWarden(tick));
            }
            LinuxJobResources resources = LinuxJobResources.create(machine, acquired, marker());
            made = resources;
            List<FrontEnd> frontEnds = openWireUp(resources);
            ProcessLimits limits = channel.launch().limits().withinOwn(this::notice);
            RankCommands commands = prepareCommands(limits);
            Spawner spawner = new Spawner(channel, new Trampoline(machine.inStep(), limits), acquired, new Tracker());
            for (int rank : channel.ranks()) {
                if (!stopped) {
                    start(rank, commands, resources, frontEnds, spawner);
                }
            }
        } catch (IOException | OutOfMemoryError e) {
            if (!stopped) {
                report(new JobReport.CannotStart(channel.job(), ErrorText.describe(e)));
            }
        }
        channel.loop().execute(this::onNoMoreStarts);
    }

    private List<FrontEnd> openWireUp(JobResources resources) throws IOException {
        RankSockets open = new RankSockets(channel);
        sockets = open;
        FrontEnd forJava = new JavaFrontEnd(channel, wireUp, open, resources.directory(), machine.secret());
        FrontEnd forMpich = new PmiFrontEnd(channel, wireUp, open, resources);
        PmixFrontEnd forOpenMpi = new PmixFrontEnd(channel, wireUp, open, resources);
        pmix = forOpenMpi.server();
        return List.of(forJava, forMpich, forOpenMpi);
    }

    private void addJobVariables(JobResources resources, Map<String, String> variables) {
        variables.put("JRUN_JOB_ID", channel.launch().uniqueId());
        variables.put(MARKER_VARIABLE, marker());
        resources.sharedMemory().ifPresent(directory -> variables.put("JRUN_SHM_DIR", directory));
        variables.put("JRUN_RESTART_COUNT", Integer.toString(channel.launch().restartCount()));
        machine.links().addVariables(variables);
    }

    private RankCommands prepareCommands(ProcessLimits limits) throws IOException {
        Optional<FrameworkVariables> framework = Optional.empty();
        if (channel.launch().framework().isPresent()) {
            Coordinator coordinator = new CoordinatorSearch(channel, machine.links(), machine.secret(), answers).run();
            framework = Optional.of(new FrameworkVariables(channel, coordinator));
        }
        RankCommands commands = new RankCommands(
                channel.launch().spec(),
                channel.host(),
                new NodeContext(
                        machine.launcherHost(),
                        machine.environment(),
                        Self.javaCommand(),
                        machine.installation().rankJars(),
                        delivery.fetch(machine.launcherHost()),
                        limits,
                        framework),
                NodeFacts::probe);
        if (commands.startsJvms()) {
            warnOfChangedInstallation();
        }
        commands.notices().forEach(this::notice);
        return commands;
    }

    private void start(
            int rank, RankCommands commands, JobResources resources, List<FrontEnd> frontEnds, Spawner spawner)
            throws IOException {
        try {
            RankCommand command = commands.forRank(rank);
            delivery.preloadInto(command.directory());
            Map<String, String> environment = new LinkedHashMap<>(command.environment());
            addJobVariables(resources, environment);
            for (FrontEnd frontEnd : frontEnds) {
                frontEnd.addVariables(rank, environment);
            }
            SuppliedVariables.list(command.environment(), environment);
            if (!stopped) {
                spawner.spawn(
                        rank, new RankCommand(command.arguments(), environment, command.directory(), command.cpus()));
            }
        } catch (CannotStartException e) {
            RankExit exit = RankExit.couldNotStart(rank, e.status(), String.valueOf(e.getMessage()));
            channel.loop().execute(() -> {
                if (unstarted.remove(rank)) {
                    events.onEnded(exit);
                }
            });
        }
    }

    private void notice(String text) {
        report(new JobReport.Notice(channel.job(), text));
    }

    private void report(JobReport report) {
        channel.loop().execute(() -> channel.report(report));
    }

    /** Keeps the handles that {@link #signal} falls back on. */
    private final class Tracker implements Events {
        @Override
        public void onStarted(int rank, long pid, Outlet stdout, Outlet stderr, Inlet stdin) {
            if (!unstarted.remove(rank)) {
                // It has been given up on, and the job may be over.
                ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly);
                stdout.close();
                stderr.close();
                stdin.close();
                return;
            }
            ProcessHandle.of(pid).ifPresent(process -> running.put(rank, process));
            meter.ifPresent(it -> it.start(rank, pid));
            events.onStarted(rank, pid, stdout, stderr, stdin);
        }

        @Override
        public void onEnded(RankExit exit) {
            running.remove(exit.rank());
            meter.flatMap(it -> it.stop(exit.rank()))
                    .ifPresent(usage -> channel.report(new JobReport.Used(channel.job(), exit.rank(), usage)));
            anyFailed |= exit.failed();
            Objects.requireNonNull(pmix).onExit(exit, last -> wireUp.failures().afterAbort(last, events::onEnded));
        }
    }
}
