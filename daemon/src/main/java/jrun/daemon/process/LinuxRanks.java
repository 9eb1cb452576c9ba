package jrun.daemon.process;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import jrun.daemon.ExitStatus;
import jrun.daemon.command.CannotStartException;
import jrun.daemon.command.NodeContext;
import jrun.daemon.command.RankCommand;
import jrun.daemon.command.RankCommands;
import jrun.daemon.command.SuppliedVariables;
import jrun.daemon.files.Cache;
import jrun.daemon.files.Delivery;
import jrun.daemon.job.Ranks;
import jrun.daemon.message.JobChannel;
import jrun.daemon.message.JobOrder;
import jrun.daemon.message.JobReport;
import jrun.daemon.message.RankExit;
import jrun.daemon.os.OsText;
import jrun.daemon.os.Self;
import jrun.daemon.os.Signal;
import jrun.daemon.os.Threads;
import jrun.daemon.os.Trouble;
import jrun.daemon.pmi.PmiFrontEnd;
import jrun.daemon.pmix.PmixFrontEnd;
import jrun.daemon.spec.Stream;
import jrun.daemon.wireup.FrontEnd;
import jrun.daemon.wireup.JavaFrontEnd;
import jrun.daemon.wireup.Premises;
import jrun.daemon.wireup.RankSockets;
import jrun.daemon.wireup.WireUp;
import jrun.rml.EventLoop.Timer;
import org.jspecify.annotations.Nullable;

/** Prepares a node for a job and starts its ranks one by one, on a thread of its own, since all of that blocks. */
final class LinuxRanks implements Ranks {
    static final String JOB_ID_VARIABLE = "JRUN_JOB_ID";
    private static final Duration SWEEP_DEADLINE = Duration.ofSeconds(10);

    /** Far longer than starting one rank takes, unless a file system hangs. */
    private static final Duration STOP_DEADLINE = Duration.ofSeconds(2);

    private final LinuxMachine.Setting machine;
    private final Wardens wardens;
    private final JobChannel channel;
    private final WireUp wireUp;
    private final Events events;
    private final Delivery delivery;
    private final List<FrontEnd> frontEnds = new CopyOnWriteArrayList<>();
    private final Map<Integer, ProcessHandle> running = new HashMap<>();
    private final Set<Integer> unstarted = new TreeSet<>();
    private @Nullable Runnable whenSwept;
    private boolean anyFailed;
    private Timer sweepDeadline = Timer.NONE;
    private volatile @Nullable Warden warden;
    private volatile @Nullable RankSockets sockets;
    private volatile @Nullable PmixFrontEnd pmix;
    private volatile boolean stopped;

    LinuxRanks(LinuxMachine.Setting machine, Wardens wardens, JobChannel channel, WireUp wireUp, Events events) {
        this.machine = machine;
        this.wardens = wardens;
        this.channel = channel;
        this.wireUp = wireUp;
        this.events = events;
        this.delivery = new Delivery(channel, new Cache(machine.environment()));
        for (int rank : channel.ranks()) {
            unstarted.add(rank);
        }
        Threads.start("start ranks", this::startAll);
    }

    @Override
    public void stopStarting() {
        stopped = true;
        delivery.cancel();
        if (!unstarted.isEmpty()) {
            channel.loop().schedule(STOP_DEADLINE, this::giveUpOnStarting);
        }
    }

    private void giveUpOnStarting() {
        if (!unstarted.isEmpty()) {
            channel.report(new JobReport.Notice(
                    channel.job(),
                    "the ranks never started, since jrun was still waiting for the program, its working"
                            + " directory or the"
                            + " cache; a file system may be hanging"));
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
    public void onFiles(JobOrder answer) {
        delivery.onAnswer(answer);
    }

    @Override
    public void sweep(Runnable done) {
        PmixFrontEnd forOpenMpi = pmix;
        if (forOpenMpi == null) {
            sweepNow(done);
        } else {
            forOpenMpi.afterLastMessages(() -> sweepNow(done));
        }
    }

    private void sweepNow(Runnable done) {
        RankSockets open = sockets;
        if (open != null) {
            open.close();
        }
        frontEnds.forEach(FrontEnd::close);
        Warden current = warden;
        warden = null;
        whenSwept = done;
        sweepDeadline = channel.loop().schedule(SWEEP_DEADLINE, () -> onSwept(false));
        boolean failed = anyFailed;
        Threads.start("sweep", () -> {
            boolean clean = current == null || wardens.relieve(current);
            if (failed) {
                warnOfChangedInstallation();
            }
            delivery.release();
            channel.loop().execute(() -> onSwept(clean));
        });
    }

    private void onSwept(boolean clean) {
        Runnable done = whenSwept;
        whenSwept = null;
        sweepDeadline.cancel();
        if (done != null) {
            if (!clean) {
                channel.report(new JobReport.Notice(
                        channel.job(),
                        "the clean-up did not finish: processes with " + marker()
                                + " in their environment, and jrun-* directories, may be left"));
            }
            done.run();
        }
    }

    private void warnOfChangedInstallation() {
        machine.installation().changeSinceStart().ifPresent(text -> report(new JobReport.Notice(channel.job(), text)));
    }

    private String marker() {
        return JOB_ID_VARIABLE + "=" + channel.launch().uniqueId();
    }

    private void startAll() {
        try {
            Warden guard = wardens.hire(marker());
            warden = guard;
            Map<String, String> jobVariables = openWireUp(guard);
            RankCommands commands = prepareCommands();
            Spawner spawner = new Spawner(channel, machine.inStep(), guard, new Tracker());
            for (int rank : channel.ranks()) {
                if (!stopped) {
                    start(rank, commands, jobVariables, spawner);
                }
            }
        } catch (IOException | OutOfMemoryError e) {
            if (!stopped) {
                report(new JobReport.Fault(
                        channel.job(), ExitStatus.JRUN_FAILED, "cannot start the ranks: " + Trouble.describe(e)));
            }
        }
        channel.loop().execute(this::onNoMoreStarts);
    }

    /** Returns the variables that all ranks get. */
    private Map<String, String> openWireUp(Warden guard) throws IOException {
        JobDirectories directories = JobDirectories.create(machine.environment(), guard);
        RankSockets open = new RankSockets(channel);
        sockets = open;
        frontEnds.add(new JavaFrontEnd(channel, wireUp, open, directories.sockets(), machine.secret()));
        Premises premises = new LinuxPremises(
                directories, guard, machine.installation(), channel.launch().uniqueId());
        frontEnds.add(new PmiFrontEnd(channel, wireUp, open, premises));
        PmixFrontEnd forOpenMpi = new PmixFrontEnd(channel, wireUp, open, premises, events::onSaid);
        frontEnds.add(forOpenMpi);
        pmix = forOpenMpi;
        Map<String, String> variables = new LinkedHashMap<>();
        variables.put(JOB_ID_VARIABLE, channel.launch().uniqueId());
        directories.sharedMemory().ifPresent(directory -> variables.put("JRUN_SHM_DIR", OsText.name(directory)));
        if (!machine.ports().isAny()) {
            variables.put("JRUN_PORTS", machine.ports().toString());
        }
        if (machine.loopbackOnly()) {
            variables.put("JRUN_LOOPBACK", "1");
        }
        return variables;
    }

    private RankCommands prepareCommands() throws IOException {
        RankCommands commands = new RankCommands(
                channel.launch().spec(),
                new NodeContext(
                        channel.host(),
                        machine.launcherHost(),
                        machine.environment(),
                        Self.javaCommand(),
                        machine.installation().rankJars(),
                        delivery.fetch(machine.launcherHost())));
        if (commands.startsJvms()) {
            warnOfChangedInstallation();
        }
        for (String notice : commands.notices()) {
            report(new JobReport.Notice(channel.job(), notice));
        }
        return commands;
    }

    private void start(int rank, RankCommands commands, Map<String, String> jobVariables, Spawner spawner)
            throws IOException {
        try {
            RankCommand command = commands.forRank(rank);
            delivery.preloadInto(command.directory());
            Map<String, String> environment = new LinkedHashMap<>(command.environment());
            environment.putAll(jobVariables);
            for (FrontEnd frontEnd : frontEnds) {
                frontEnd.equip(rank, environment);
            }
            SuppliedVariables.note(command.environment(), environment);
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
            events.onStarted(rank, pid, stdout, stderr, stdin);
        }

        @Override
        public void onSaid(int rank, Stream stream, byte[] text, Runnable taken) {
            events.onSaid(rank, stream, text, taken);
        }

        @Override
        public void onEnded(RankExit exit) {
            running.remove(exit.rank());
            anyFailed |= exit.failed();
            Objects.requireNonNull(pmix)
                    .afterLastWords(exit, last -> wireUp.failures().afterAbort(last, events::onEnded));
        }
    }
}
