package jrun.launcher.job;

import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import jrun.daemon.ExitStatus;
import jrun.daemon.job.NodeJob;
import jrun.daemon.message.JobOrder;
import jrun.daemon.message.JobReport;
import jrun.daemon.message.Messenger;
import jrun.daemon.message.RankExit;
import jrun.daemon.message.RankStart;
import jrun.daemon.os.Signal;
import jrun.daemon.wireup.LibraryCheck;
import jrun.daemon.wireup.MpiFailures;
import jrun.daemon.wireup.WireUp;
import jrun.launcher.console.Event;
import jrun.launcher.console.Terminal;
import jrun.launcher.report.Folding;
import jrun.launcher.report.RankStates;
import jrun.launcher.report.Stacks;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;
import jrun.rml.Names;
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

    private final Crew crew;
    private final boolean keepGoing;
    private final EventLoop loop;
    private final Terminal terminal;
    private final Consumer<List<Cause>> done;
    private final Blame blame;
    private final Departures departures;
    private final OutputFlow output;
    private final InputFlow input;
    private final Census census;
    private final Stalls stalls;
    private final Notices notices;
    private final FileServer files;
    private final Causes causes;
    private final LibraryCheck libraries;
    private final BitSet notEnded = new BitSet();
    private State state = State.RUNNING;
    private Timer deadline = Timer.NONE;
    private boolean impatient;
    private boolean interrupted;

    /** Once Slurm has sent TERM, ranks have for as long as it gives them, unless the user insists on an end. */
    private boolean leftToSlurm;

    private Timer insistence = Timer.NONE;
    private String lastDismissed = "";

    private enum State {
        RUNNING,
        STOPPING,
        FINISHING,
        DONE
    }

    JobRun(
            JobOrder.Launch launch,
            boolean keepGoing,
            Messenger messenger,
            EventLoop loop,
            Terminal terminal,
            Consumer<List<Cause>> done) {
        this.crew = new Crew(launch, messenger);
        this.keepGoing = keepGoing;
        this.loop = loop;
        this.terminal = terminal;
        this.done = done;
        this.causes = new Causes(loop, terminal);
        this.blame = new Blame(loop, this::onBlamed);
        this.departures = new Departures(crew, loop);
        this.output = new OutputFlow(crew, terminal);
        this.input = new InputFlow(crew, terminal);
        this.census = new Census(crew, loop);
        this.stalls = new Stalls(census, launch.stallNotice(), this::sayIfRunning);
        this.notices = new Notices(loop, terminal);
        this.files = new FileServer(crew, loop, this::stop);
        this.libraries = new LibraryCheck(crew::hostOfRank);
        notEnded.set(0, launch.spec().ranks().size());
    }

    void start() {
        LOG.debug("job {}: launching {} ranks", crew.job(), notEnded.cardinality());
        crew.tellAll(crew.launch());
        terminal.record(new Event.JobStarted(crew.launch().uniqueId(), notEnded.cardinality(), crew.hosts()));
    }

    void onReport(int daemon, JobReport report) {
        if (!crew.isActive(daemon) || state == State.DONE) {
            return;
        }
        if (report instanceof JobReport.Output piece) {
            output.onOutput(daemon, piece);
        } else if (report instanceof JobReport.TurnWanted) {
            output.onTurnWanted(daemon);
        } else if (report instanceof JobReport.InputWanted wanted) {
            input.onWanted(daemon, wanted.open());
        } else if (report instanceof JobReport.Changes changes) {
            onChanges(changes);
        } else if (report instanceof JobReport.Aborted abort) {
            blame.onFailure(
                    abort.rank(), new Cause.Aborted(abort.rank(), crew.hostOf(daemon), abort.status(), abort.reason()));
        } else if (report instanceof JobReport.Fault fault) {
            stop(new Cause.Problem(fault.status(), crew.hostOf(daemon), fault.text()));
        } else if (report instanceof JobReport.Notice notice) {
            notices.add(crew.hostOf(daemon), notice.text());
        } else if (report instanceof JobReport.Stalled stalled) {
            stalls.onFenceStalled(stalled.fence());
        } else if (report instanceof JobReport.FinalizeStalled) {
            stalls.onFinalizeStalled();
        } else if (report instanceof JobReport.MpiBegun begun) {
            libraries.objectionTo(begun).ifPresent(text -> stop(new Cause.Problem(MpiFailures.STATUS, "", text)));
        } else if (report instanceof JobReport.Finalized finalized) {
            departures.addFinalized(finalized.rank());
        } else if (report instanceof JobReport.TerminatedBySlurm) {
            leftToSlurm = true;
        } else if (report instanceof JobReport.Census answer) {
            census.onAnswer(daemon, answer);
        } else if (report instanceof JobReport.Done) {
            dismiss(daemon);
            advance();
        } else {
            files.onRequest(daemon, report);
        }
    }

    void onFenceGathered(byte[] entries) {
        crew.tellAll(new JobOrder.Release(crew.job(), entries));
    }

    void onFenceOverflowed() {
        stop(new Cause.Problem(ExitStatus.JRUN_FAILED, "", WireUp.OVER_LIMIT));
    }

    /** These daemons will never report again. Whoever says so has already given a cause. */
    public void onGone(Names daemons) {
        for (int daemon : daemons.toList()) {
            if (crew.isActive(daemon)) {
                ranksOf(daemon).forEach(notEnded::clear);
                dismiss(daemon);
            }
        }
        advance();
    }

    public List<Integer> ranksOf(int daemon) {
        return crew.ranksOf(daemon);
    }

    public void forward(Signal signal) {
        crew.tellAll(new JobOrder.Forward(crew.job(), signal));
    }

    public boolean isEnding() {
        return state != State.RUNNING;
    }

    /** Finds out what each rank is doing, within a short deadline. */
    public void inspect(boolean withStacks, Consumer<JobView> then) {
        census.take(withStacks, then);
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

    /** Shows where the ranks are before it ends them. */
    public void onTimeLimit(Duration limit) {
        terminal.hurry();
        if (state != State.RUNNING) {
            stop(new Cause.TimeLimit(limit, ""));
            insist();
            return;
        }
        inspect(true, view -> {
            StringBuilder situation = new StringBuilder(RankStates.of(view, any -> true));
            Stacks.of(view)
                    .forEach(stack ->
                            situation.append('\n').append(stack.indent(2).stripTrailing()));
            stop(new Cause.TimeLimit(limit, situation.toString()));
            insist();
        });
    }

    /** Ends the job. A later cause is kept only if it is the first one again, from somewhere else. */
    public void stop(Cause cause) {
        if (state == State.DONE) {
            return;
        }
        blame.settle();
        if ((state == State.RUNNING && keepGoing) || causes.isFirstOrItsEcho(cause)) {
            causes.add(cause);
        }
        if (state == State.RUNNING) {
            enter(
                    State.STOPPING,
                    crew.launch().killGrace().plus(NodeJob.KILL_DEADLINE).plus(MARGIN));
            crew.tellAll(new JobOrder.Stop(crew.job(), false));
        }
    }

    /** For a job that is ending already: skips the grace, and gives up soon on any host that does not answer. */
    public void kill() {
        if (state == State.STOPPING || state == State.FINISHING) {
            impatient = true;
            crew.tellAll(new JobOrder.Stop(crew.job(), true));
            setDeadline(IMPATIENT_DEADLINE);
        }
    }

    /** For an end that is certainly not Slurm's doing, and so does not wait for Slurm's KILL. */
    private void insist() {
        if (state != State.DONE && insistence.equals(Timer.NONE)) {
            insistence = loop.schedule(crew.launch().killGrace(), () -> {
                if (leftToSlurm) {
                    kill();
                }
            });
        }
    }

    private void onChanges(JobReport.Changes changes) {
        for (RankStart start : changes.starts()) {
            terminal.record(new Event.RankStarted(start.rank(), crew.hostOfRank(start.rank()), start.pid()));
        }
        for (int rank : changes.departed()) {
            blame.onDeparted(rank);
            departures.add(rank);
        }
        for (RankExit exit : changes.exits()) {
            notEnded.clear(exit.rank());
            terminal.record(
                    new Event.RankEnded(exit.rank(), crew.hostOfRank(exit.rank()), exit.status(), exit.manner()));
            if (exit.failed()) {
                blame.onFailure(exit.rank(), new Cause.RankFailed(exit, crew.hostOfRank(exit.rank())));
            }
            blame.onEnded(exit.rank());
        }
        advance();
    }

    private void onBlamed(Cause cause) {
        if (keepGoing && state == State.RUNNING && cause instanceof Cause.RankFailed) {
            causes.addAndTellSoon(cause);
        } else {
            stop(cause);
        }
    }

    private void sayIfRunning(String text) {
        if (state == State.RUNNING) {
            terminal.say(text);
        }
    }

    private void dismiss(int daemon) {
        crew.dismiss(daemon);
        lastDismissed = crew.hostOf(daemon);
        output.onGone(daemon);
        input.onWanted(daemon, false);
    }

    private void advance() {
        if ((state == State.RUNNING || state == State.STOPPING) && notEnded.isEmpty()) {
            blame.settle();
            // After a stop, the ranks' children may still be using up the grace.
            Duration grace = state == State.STOPPING ? crew.launch().killGrace() : Duration.ZERO;
            enter(State.FINISHING, impatient ? IMPATIENT_DEADLINE : FINISH_DEADLINE.plus(grace));
            crew.tellAll(new JobOrder.Finish(crew.job()));
        }
        if (state == State.FINISHING && crew.active().isEmpty()) {
            end();
        }
    }

    private void enter(State next, Duration limit) {
        LOG.debug("job {}: {} -> {}", crew.job(), state, next);
        state = next;
        departures.close();
        causes.leaveToVerdict();
        setDeadline(limit);
    }

    private void setDeadline(Duration limit) {
        deadline.cancel();
        long piecesBefore = output.piecesWritten();
        deadline = loop.schedule(limit, () -> {
            boolean waitingForReader = terminal.isBacklogged() || output.piecesWritten() > piecesBefore;
            boolean waitingForSlurm = leftToSlurm && !impatient && !causes.all().isEmpty();
            if ((state == State.FINISHING && waitingForReader) || waitingForSlurm) {
                setDeadline(limit);
            } else {
                giveUp(limit);
            }
        });
    }

    /** Goes on without the daemons that owe an answer, so that the others still deliver their last output. */
    private void giveUp(Duration limit) {
        Set<Integer> silent = new TreeSet<>(state == State.STOPPING ? Set.of() : crew.active());
        notEnded.stream().forEach(rank -> silent.add(crew.daemonOfRank(rank)));
        List<String> relays = crew.relaysOf(silent);
        causes.add(new Cause.Problem(
                ExitStatus.JRUN_FAILED,
                Folding.hosts(silent.stream().map(crew::hostOf).toList()),
                "the daemon has not confirmed the end of the job within " + limit.toSeconds() + "s"
                        + (relays.isEmpty() ? "" : ", or " + Folding.hosts(relays) + " has not passed it on")
                        + "; it ends its ranks when it finds the launcher gone"));
        onGone(Names.of(silent));
    }

    private void end() {
        LOG.debug("job {}: {} -> {}", crew.job(), state, State.DONE);
        state = State.DONE;
        deadline.cancel();
        insistence.cancel();
        notices.flush();
        files.close();
        census.close();
        terminal.record(new Event.CleanedUp(lastDismissed));
        crew.disband();
        if (leftToSlurm && !causes.all().isEmpty()) {
            causes.add(new Cause.AfterSlurmsTerm());
        }
        done.accept(causes.all());
    }
}
