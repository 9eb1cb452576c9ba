package jrun.launcher.runtime.job;

import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import jrun.launcher.cli.Settings;
import jrun.launcher.cluster.DaemonStatus;
import jrun.launcher.console.Event;
import jrun.launcher.console.JobTerminal;
import jrun.launcher.text.Folding;
import jrun.os.ExitStatus;
import jrun.os.Signal;
import jrun.protocol.FenceOrder;
import jrun.protocol.JobOrder;
import jrun.protocol.JobOutline;
import jrun.protocol.JobReport;
import jrun.protocol.Launch;
import jrun.protocol.MpiLibrary;
import jrun.protocol.PeerMessage;
import jrun.protocol.RankExit;
import jrun.protocol.RankStart;
import jrun.protocol.Reply;
import jrun.protocol.Request;
import jrun.protocol.Usage;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;
import jrun.rml.Names;
import jrun.rml.Tree;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The launcher's side of one job. Daemons report and this decides; every ending takes the same path.
 *
 * <pre>
 * RUNNING -a cause-&gt; STOPPING -all ranks ended-&gt; FINISHING -all daemons done-&gt; DONE
 * RUNNING -all ranks ended-&gt; FINISHING
 * </pre>
 */
public final class JobRun {
    private static final Logger LOG = LoggerFactory.getLogger("jrun.launch");

    /** On top of the daemons' own deadlines, which give the better message. */
    private static final Duration MARGIN = Duration.ofSeconds(5);

    private static final Duration FINISH_DEADLINE = Duration.ofSeconds(20);
    private static final Duration IMPATIENT_DEADLINE = Duration.ofSeconds(3);

    private final Launch launch;
    private final JobDaemons daemons;
    private final FenceGroups groups;
    private final PublishedNames names;
    private final Relations relations;
    private final RequestServer requests;
    private final boolean keepGoing;
    private final Duration outage;
    private final EventLoop loop;
    private final JobTerminal terminal;
    private final Listener listener;
    private final FailureOrder failures;
    private final Departures departures;
    private final Deaths deaths;
    private final OutputFlow output;
    private final InputFlow input;
    private final StatusQuery statuses;
    private final Stalls stalls;
    private final MpiStalls mpiStalls;
    private final IdleWatch idleness;
    private final Notices notices;
    private final FileServer files;
    private final CoordinatorRelay coordinator;
    private final Causes causes;
    private final LibraryCheck libraries;
    private final ParentWait parent;
    private final Map<Integer, Usage> usages = new HashMap<>();
    private final BitSet notEnded = new BitSet();
    private final Set<Integer> unconfirmed = new TreeSet<>();
    private final List<String> uncleanHosts = new ArrayList<>();

    /** From when a job that this one has disconnected from fails. */
    private Optional<IdleWatch> suspicion = Optional.empty();

    private boolean failedAfterMpi;

    private int unstarted;
    private boolean couldNotStart;
    private State state = State.RUNNING;
    private Timer deadline = Timer.NONE;
    private boolean impatient;
    private boolean interrupted;

    /** Once Slurm has sent TERM, ranks have for as long as it gives them, unless the user insists on an end. */
    private boolean leftToSlurm;

    private Timer insistence = Timer.NONE;
    private String lastDoneHost = "";

    private enum State {
        RUNNING,
        STOPPING,
        FINISHING,
        DONE
    }

    /** Hears how a job fares. */
    public interface Listener {
        void onAllStarted();

        /** A rank has printed, or the job's files and ranks are still on their way. */
        void onActivity();

        void onIdle(Cause.Idle cause);

        void onSpawn(int rank, Request.Spawn spawn, Consumer<Reply> reply);

        /** Before the jobs that are connected to this one are ended for it. */
        void onFailure(Cause cause);

        /** Nothing of the job is left. There are no causes if it succeeded. */
        void onEnded(List<Cause> causes);
    }

    JobRun(
            JobDaemons daemons,
            JobServices services,
            Settings settings,
            Duration outage,
            EventLoop loop,
            JobTerminal terminal,
            Listener listener) {
        this.launch = daemons.launch();
        this.daemons = daemons;
        this.groups = services.groups();
        this.names = services.names();
        this.relations = services.relations();
        this.requests = services.requests();
        this.keepGoing = settings.keepGoing();
        this.outage = outage;
        this.loop = loop;
        this.terminal = terminal;
        this.listener = listener;
        this.causes = new Causes(loop, terminal);
        this.failures = new FailureOrder(loop, this::onFailure);
        this.departures = new Departures(daemons, relations, loop);
        this.deaths = new Deaths(daemons, services, loop, terminal);
        this.output = new OutputFlow(daemons, terminal);
        this.input = new InputFlow(daemons, terminal);
        this.statuses = new StatusQuery(daemons, loop);
        this.mpiStalls = new MpiStalls(statuses, launch.stallNotice(), loop, this::sayIfRunning);
        this.stalls = new Stalls(statuses, launch.stallNotice(), this::sayIfRunning);
        this.idleness = new IdleWatch(
                settings.idleTimeout().orElse(Duration.ZERO), outage, statuses, loop, terminal, listener::onIdle);
        this.notices = new Notices(loop, terminal);
        this.files = new FileServer(daemons, loop, this::stop, listener::onActivity);
        this.coordinator = new CoordinatorRelay(daemons);
        this.libraries = new LibraryCheck(daemons.outline()::hostOf);
        this.parent = new ParentWait(launch, loop, this::sayIfRunning);
        this.unstarted = launch.spec().size();
        notEnded.set(0, unstarted);
    }

    void start() {
        LOG.debug("job {}: launching {} ranks", daemons.job(), notEnded.cardinality());
        groups.onJobStarted(daemons, deaths::onFenceReleased, () -> stop(Cause.failure(FenceOrder.OVER_LIMIT)));
        daemons.start();
        terminal.record(new Event.JobStarted(launch.uniqueId(), notEnded.cardinality(), daemons.hosts()));
        idleness.start();
    }

    void onReport(int daemon, JobReport report) {
        if (!daemons.isActive(daemon) || state == State.DONE) {
            return;
        }
        if (report instanceof JobReport.Output piece) {
            listener.onActivity();
            output.onOutput(daemon, piece);
        } else if (report instanceof JobReport.TurnWanted) {
            output.onTurnWanted(daemon);
        } else if (report instanceof JobReport.InputWanted wanted) {
            input.onWanted(daemon, wanted.open());
        } else if (report instanceof JobReport.Changes changes) {
            onChanges(daemon, changes);
        } else if (report instanceof JobReport.Aborted abort) {
            failures.onFailure(
                    abort.rank(),
                    new Cause.Aborted(abort.rank(), daemons.hostOf(daemon), abort.status(), abort.reason()));
        } else if (report instanceof JobReport.Fault fault) {
            stop(new Cause.Problem(fault.status(), daemons.hostOf(daemon), fault.text()));
        } else if (report instanceof JobReport.CannotStart refusal) {
            couldNotStart = true;
            stop(new Cause.Problem(
                    ExitStatus.JRUN_FAILED, daemons.hostOf(daemon), "cannot start the ranks: " + refusal.why()));
        } else if (report instanceof JobReport.Notice notice) {
            notices.add(daemons.hostOf(daemon), notice.text());
        } else if (report instanceof JobReport.Stalled stalled) {
            stalls.onFenceStalled(stalled);
        } else if (report instanceof JobReport.MpiWaited waited) {
            mpiStalls.onWaited(waited.stalled());
        } else if (report instanceof JobReport.GroupWanted wanted) {
            groups.onWanted(daemon, wanted.fence());
        } else if (report instanceof JobReport.Asked asked) {
            onAsked(daemon, asked);
        } else if (report instanceof JobReport.FailedAfterMpi) {
            failedAfterMpi = true;
            relations.disconnectAll(daemons.job());
        } else if (report instanceof JobReport.FinalizeStalled) {
            stalls.onFinalizeStalled();
        } else if (report instanceof JobReport.MpiBegun begun) {
            onMpiBegun(begun);
        } else if (report instanceof JobReport.Died died) {
            deaths.onDied(died.rank());
        } else if (report instanceof JobReport.Finalized finalized) {
            departures.addFinalized(finalized.rank());
        } else if (report instanceof JobReport.TerminatedBySlurm) {
            leftToSlurm = true;
            deaths.close();
        } else if (report instanceof JobReport.Status answer) {
            if (answer.printing()) {
                listener.onActivity();
            }
            statuses.onAnswer(daemon, answer);
        } else if (report instanceof JobReport.Done last) {
            if (!last.clean()) {
                uncleanHosts.add(daemons.hostOf(daemon));
            }
            markDone(daemon);
            advance();
        } else if (report instanceof JobReport.CoordinatorListening listening) {
            coordinator.onListening(listening);
        } else if (report instanceof JobReport.CoordinatorReached reached) {
            coordinator.onReached(reached);
        } else if (report instanceof JobReport.Used used) {
            usages.put(used.rank(), used.usage());
        } else if (report instanceof JobReport.OutlineWanted) {
            daemons.onOutlineWanted();
        } else if (report instanceof JobReport.DeparturesWanted) {
            departures.onWanted(daemon);
        } else if (report instanceof JobReport.FileWanted wanted) {
            files.onWanted(daemon, wanted);
        } else if (report instanceof JobReport.PiecesTaken taken) {
            files.onTaken(daemon, taken.count());
        } else if (report instanceof JobReport.FilesReady) {
            files.onReady(daemon);
        } else {
            throw new IllegalArgumentException("no handler for " + report.getClass());
        }
    }

    private void onAsked(int daemon, JobReport.Asked asked) {
        Consumer<Reply> reply =
                answer -> daemons.tell(daemon, new JobOrder.Answer(daemons.job(), asked.number(), answer));
        boolean hasLeft = asked.rank() != JobReport.Asked.NODE
                && groups.departed(daemons.job()).get(asked.rank());
        if (state == State.RUNNING && !hasLeft) {
            requests.serve(
                    this,
                    new PublishedNames.Asker(outline(), launch.stallNotice(), asked.rank(), reply, this::sayIfRunning),
                    asked.request());
        }
    }

    /** The job may run on unharmed or wait for the other for ever. Its silence is the only sign, and no proof. */
    void onPartedJobFailed() {
        if (suspicion.isEmpty()) {
            String text = "a job that this one had disconnected from has failed, and this one has printed nothing for "
                    + Folding.duration(launch.stallNotice())
                    + "; it may be waiting on a communicator that was merged from the two";
            suspicion = Optional.of(
                    new IdleWatch(launch.stallNotice(), outage, statuses, loop, terminal, idle -> sayIfRunning(text)));
            suspicion.get().start();
        }
    }

    /** Whether a rank has failed after its MPI_Finalize, which is no death that ULFM survives. */
    public boolean hasFailedAfterMpi() {
        return failedAfterMpi;
    }

    /** Whether its parent is still inside a native MPI_Comm_spawn, which no news of a death would end. */
    boolean holdsUpParent() {
        return !deaths.hasWiredUp()
                && launch.parent()
                        .flatMap(Launch.Parent::library)
                        .filter(library -> library != MpiLibrary.JAVA)
                        .isPresent();
    }

    Listener listener() {
        return listener;
    }

    /** Whether its ranks can be told of deaths, and go on. */
    public boolean isTolerant() {
        return deaths.isTolerant();
    }

    boolean keepsGoing() {
        return keepGoing;
    }

    void tell(JobOrder news) {
        daemons.tellAll(news);
    }

    public Launch launch() {
        return launch;
    }

    public JobOutline outline() {
        return daemons.outline();
    }

    /** It is at work, or another job of its family is, and so it is not idle. */
    public void onActivity() {
        idleness.onActivity();
        suspicion.ifPresent(IdleWatch::onActivity);
    }

    /** Passes on what a rank of another job has for one of this job's. */
    void relay(PeerMessage message) {
        int rank = message.target().rank();
        if (rank >= 0 && rank < launch.spec().size()) {
            daemons.tell(daemons.daemonOf(rank), message);
        }
    }

    /** These daemons will never report again. Whoever says so has already given a cause. */
    public void onGone(Names gone) {
        for (int daemon : gone.toList()) {
            if (daemons.isActive(daemon)) {
                unconfirmed.add(daemon);
                daemons.ranksOf(daemon).forEach(notEnded::clear);
                markDone(daemon);
            }
        }
        advance();
    }

    /** Once it is done. */
    public Aftermath aftermath() {
        return new Aftermath(Set.copyOf(unconfirmed), List.copyOf(uncleanHosts), couldNotStart);
    }

    /** Ends the job if it has ranks on this daemon, and cannot do without them. */
    public void onLost(DaemonStatus daemon, String reason) {
        List<Integer> ranks = daemons.ranksOf(daemon.name());
        if (!ranks.isEmpty() && state != State.DONE) {
            onDeparted(ranks);
            if (!deaths.survives(daemon, reason, ranks)) {
                stop(new Cause.DaemonLost(daemon, reason, ranks));
            }
        }
    }

    public void forward(Signal signal) {
        if (signal == Signal.STOP || signal == Signal.CONT) {
            idleness.setSuspended(signal == Signal.STOP);
            suspicion.ifPresent(watch -> watch.setSuspended(signal == Signal.STOP));
        }
        daemons.tellAll(new JobOrder.Forward(daemons.job(), signal));
    }

    public boolean isEnding() {
        return state != State.RUNNING;
    }

    /** Finds out what each rank is doing, within a short deadline. */
    public void inspect(boolean withStacks, Consumer<JobView> then) {
        statuses.take(withStacks, then);
    }

    /** The user wants an end. Asked again, it stops being gentle. */
    public void interrupt(Signal signal) {
        terminal.hurry();
        stop(new Cause.Interrupted(signal, ""));
        if (interrupted) {
            kill();
        }
        interrupted = true;
        if (signal != Signal.TERM) {
            insist();
        }
    }

    /** Ends the job. A later cause is kept only if it is the first one again, from somewhere else. */
    public void stop(Cause cause) {
        if (state == State.DONE) {
            return;
        }
        failures.settle();
        deaths.close();
        if ((state == State.RUNNING && keepGoing) || causes.isFirstOrItsEcho(cause)) {
            causes.add(cause);
        }
        if (state == State.RUNNING) {
            enter(
                    State.STOPPING,
                    launch.killGrace().plus(JobOrder.Stop.KILL_DEADLINE).plus(MARGIN));
            daemons.tellAll(new JobOrder.Stop(daemons.job(), false));
            listener.onFailure(cause);
            relations.onFailure(daemons.job(), cause, false);
        }
    }

    /** For a job that is ending already: skips the grace, and gives up soon on any host that does not answer. */
    public void kill() {
        if (state == State.STOPPING || state == State.FINISHING) {
            impatient = true;
            daemons.tellAll(new JobOrder.Stop(daemons.job(), true));
            setDeadline(IMPATIENT_DEADLINE);
        }
    }

    /** Like {@link #stop}, for an end that is certainly not Slurm's doing. */
    public void stopAndInsist(Cause cause) {
        stop(cause);
        insist();
    }

    /** For an end that is certainly not Slurm's doing, and so does not wait for Slurm's KILL. */
    private void insist() {
        if (state != State.DONE && insistence.equals(Timer.NONE)) {
            insistence = loop.schedule(launch.killGrace(), () -> {
                if (leftToSlurm) {
                    kill();
                }
            });
        }
    }

    private void onMpiBegun(JobReport.MpiBegun begun) {
        parent.close();
        if (launch.ulfm()) {
            libraries.ulfmRefusalOf(begun).ifPresent(text -> stop(new Cause.Problem(ExitStatus.BAD_INPUT, "", text)));
        }
        libraries
                .refusalOf(begun)
                .or(() -> libraries.refusalAsChild(begun, launch.parent().flatMap(Launch.Parent::library)))
                .ifPresent(text -> stop(new Cause.Problem(ExitStatus.MPI_MISUSE, "", text)));
        deaths.onMpiBegun(begun).ifPresent(this::stop);
    }

    private void onChanges(int daemon, JobReport.Changes changes) {
        for (RankStart start : changes.starts()) {
            listener.onActivity();
            terminal.record(new Event.RankStarted(start.rank(), outline().hostOf(start.rank()), start.pid()));
            if (--unstarted == 0) {
                listener.onAllStarted();
            }
        }
        for (int rank : changes.departed()) {
            if (!deaths.isDead(rank)) {
                failures.onDeparted(rank);
                departures.add(rank);
            }
        }
        onDeparted(changes.departed());
        for (RankExit exit : changes.exits()) {
            notEnded.clear(exit.rank());
            terminal.record(new Event.RankEnded(
                    exit.rank(),
                    outline().hostOf(exit.rank()),
                    exit.status(),
                    exit.manner(),
                    Optional.ofNullable(usages.remove(exit.rank()))));
            if (deaths.onEnded(exit)) {
                failures.onFailure(
                        exit.rank(), new Cause.RankFailed(exit, outline().hostOf(exit.rank())));
            }
            failures.onEnded(exit.rank());
        }
        if (!changes.exits().isEmpty() && daemons.ranksOf(daemon).stream().noneMatch(notEnded::get)) {
            departures.onUnwanted(daemon);
        }
        advance();
    }

    private void onDeparted(List<Integer> ranks) {
        ranks.forEach(rank -> groups.onDeparted(daemons.job(), rank));
        names.onDeparted(daemons.job(), Set.copyOf(ranks)::contains);
    }

    private void onFailure(Cause cause) {
        if (keepGoing && state == State.RUNNING && cause instanceof Cause.RankFailed) {
            causes.addAndTellSoon(cause);
            listener.onFailure(cause);
            relations.onFailure(daemons.job(), cause, true);
        } else {
            stop(cause);
        }
    }

    private void sayIfRunning(String text) {
        if (state == State.RUNNING) {
            terminal.say(text);
        }
    }

    private void markDone(int daemon) {
        daemons.markDone(daemon);
        lastDoneHost = daemons.hostOf(daemon);
        output.onGone(daemon);
        input.onWanted(daemon, false);
    }

    private void advance() {
        if ((state == State.RUNNING || state == State.STOPPING) && notEnded.isEmpty()) {
            failures.settle();
            parent.failure().ifPresent(this::stop);
            // After a stop, the ranks' children may still be using up the grace.
            Duration grace = state == State.STOPPING ? launch.killGrace() : Duration.ZERO;
            enter(State.FINISHING, impatient ? IMPATIENT_DEADLINE : FINISH_DEADLINE.plus(grace));
            daemons.tellAll(new JobOrder.Finish(daemons.job()));
        }
        if (state == State.FINISHING && daemons.active().isEmpty()) {
            end();
        }
    }

    private void enter(State next, Duration limit) {
        LOG.debug("job {}: {} -> {}", daemons.job(), state, next);
        state = next;
        departures.close();
        idleness.close();
        suspicion.ifPresent(IdleWatch::close);
        parent.close();
        causes.leaveToExitReport();
        setDeadline(isWorthWaitingFor() ? limit.plus(outage) : limit);
    }

    /** A job that has failed for good has nothing to gain by sitting out an outage. */
    private boolean isWorthWaitingFor() {
        return !impatient && (causes.all().isEmpty() || launch.restartable());
    }

    private void setDeadline(Duration limit) {
        deadline.cancel();
        long piecesBefore = output.piecesWritten();
        Tree treeBefore = daemons.tree();
        deadline = loop.schedule(limit, () -> {
            // Each repair of the tree can hold up messages for the length of another outage.
            boolean delayed = isWorthWaitingFor() && !daemons.tree().equals(treeBefore);
            boolean waitingForReader = terminal.isBacklogged() || output.piecesWritten() > piecesBefore;
            boolean waitingForSlurm = leftToSlurm && !impatient && !causes.all().isEmpty();
            if ((state == State.FINISHING && waitingForReader) || waitingForSlurm || delayed) {
                setDeadline(limit);
            } else {
                giveUp(limit);
            }
        });
    }

    /** Goes on without the daemons that owe an answer, so that the others still deliver their last output. */
    private void giveUp(Duration limit) {
        Set<Integer> silent = new TreeSet<>(state == State.STOPPING ? Set.of() : daemons.active());
        notEnded.stream().forEach(rank -> silent.add(daemons.daemonOf(rank)));
        List<String> relays = daemons.relaysOf(silent);
        causes.add(new Cause.Problem(
                ExitStatus.JRUN_FAILED,
                Folding.hosts(silent.stream().map(daemons::hostOf).toList()),
                "the daemon has not confirmed the end of the job within " + limit.toSeconds() + "s"
                        + (relays.isEmpty() ? "" : ", or " + Folding.hosts(relays) + " has not passed it on")
                        + "; it ends its ranks when it finds the launcher gone"));
        onGone(Names.of(silent));
    }

    private void end() {
        LOG.debug("job {}: {} -> {}", daemons.job(), state, State.DONE);
        state = State.DONE;
        deadline.cancel();
        insistence.cancel();
        deaths.close();
        notices.flush();
        files.close();
        mpiStalls.close();
        statuses.close();
        terminal.record(new Event.CleanedUp(lastDoneHost));
        groups.onJobEnded(launch);
        if (leftToSlurm && !causes.all().isEmpty()) {
            causes.add(new Cause.AfterSlurmsTerm());
        }
        names.onEnded(daemons.job());
        List<Cause> all = causes.all();
        relations.onEnded(
                daemons.job(), all.isEmpty() ? ExitStatus.SUCCESS : all.get(0).status());
        listener.onEnded(all);
    }
}
