package jrun.launcher.pool;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import jrun.daemon.ExitStatus;
import jrun.daemon.os.Self;
import jrun.daemon.os.Signal;
import jrun.launcher.console.Recording;
import jrun.launcher.control.Activity;
import jrun.launcher.control.Connection;
import jrun.launcher.control.Reply;
import jrun.launcher.control.Request;
import jrun.launcher.job.Cause;
import jrun.launcher.job.JobRun;
import jrun.launcher.job.Jobs;
import jrun.launcher.options.Settings;
import jrun.launcher.options.UsageException;
import jrun.launcher.output.OutputFormat;
import jrun.launcher.report.Outcome;
import jrun.launcher.report.StartContext;
import jrun.launcher.report.Verdict;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;
import org.jspecify.annotations.Nullable;

/** One client's job in a pool. PLANNING, QUEUED, RUNNING and ENDED, or straight to ENDED from any of them. */
final class PooledJob implements Connection.Listener<Request> {
    private final Request.Submit submission;
    private final Connection<Reply> client;
    private final ClientTerminal terminal;
    private final EventLoop loop;
    private final Supplier<StartContext> context;
    private final Consumer<PooledJob> changed;
    private final long submittedAtNs;
    private State state = State.PLANNING;
    private @Nullable Placement placement;
    private @Nullable JobRun run;
    private Map<String, Integer> held = Map.of();
    private Timer timer = Timer.NONE;
    private boolean suspended;

    private enum State {
        PLANNING,
        QUEUED,
        RUNNING,
        ENDED
    }

    /** {@code changed} hears when the job ends, and when it is suspended or resumed in the queue. */
    PooledJob(
            Request.Submit submission,
            Connection<Reply> client,
            EventLoop loop,
            Supplier<StartContext> context,
            Consumer<PooledJob> changed) {
        this.submission = submission;
        this.client = client;
        this.terminal = new ClientTerminal(client, loop, this::stop);
        this.loop = loop;
        this.context = context;
        this.changed = changed;
        this.submittedAtNs = loop.nanoTime();
    }

    long id() {
        return submission.pid();
    }

    Placement placement() {
        return Objects.requireNonNull(placement);
    }

    boolean isSuspended() {
        return suspended;
    }

    boolean hasEnded() {
        return state == State.ENDED;
    }

    Map<String, Integer> held() {
        return held;
    }

    Optional<JobRun> run() {
        return Optional.ofNullable(run);
    }

    Optional<Activity> activity(long pool) {
        if (placement == null) {
            return Optional.empty();
        }
        return Optional.of(new Activity(
                id(),
                "job",
                run == null ? "queued" : run.isEnding() ? "ending" : "running",
                Optional.of(pool),
                placement.size(),
                run == null ? List.of() : placement.hosts(),
                (loop.nanoTime() - submittedAtNs) / 1_000_000_000,
                submission.invocation().arguments()));
    }

    /** Takes the result of planning, which is empty if the command is no job. Returns whether it now needs slots. */
    boolean accept(Optional<Placement> planned) {
        if (state == State.PLANNING && planned.isEmpty()) {
            end(new Reply.NotAJob());
        } else if (state == State.PLANNING) {
            try {
                queue(planned.get());
            } catch (UsageException e) {
                refuse(e);
            }
        }
        return state == State.QUEUED;
    }

    void replace(Placement other) {
        placement = other;
    }

    void refuse(UsageException refusal) {
        stop(new Cause.Problem(refusal.status(), "", String.valueOf(refusal.getMessage())));
    }

    void start(Placement chosen, Map<String, Integer> taken, Jobs jobs, ToIntFunction<String> daemonOfHost) {
        placement = chosen;
        held = taken;
        try {
            terminal.use(OutputFormat.open(chosen.command(), chosen.spec(), chosen.invocation()));
        } catch (UsageException e) {
            refuse(e);
            return;
        }
        terminal.list(chosen.plan().listing(chosen.spec()));
        Settings settings = chosen.command().settings();
        JobRun started = jobs.launch(chosen.spec(), daemonOfHost, settings, terminal, this::finish);
        run = started;
        state = State.RUNNING;
        timer.cancel();
        // Time in the queue does not count, or the last jobs of a sweep would never get to run.
        settings.timeout().ifPresent(limit -> timer = loop.schedule(limit, () -> started.onTimeLimit(limit)));
    }

    void stop(Cause cause) {
        if (run != null) {
            run.stop(cause);
        } else {
            finish(List.of(cause));
        }
    }

    @Override
    public void onMessage(Request request) {
        if (request instanceof Request.Written) {
            terminal.onWritten();
        } else if (request instanceof Request.Input input) {
            terminal.onInput(input.data());
        } else if (request instanceof Request.Fail failure) {
            stop(new Cause.Problem(failure.status(), "", failure.text()));
        } else if (request instanceof Request.Interrupt interrupt && run != null) {
            run.interrupt(interrupt.signal());
        } else if (request instanceof Request.Interrupt interrupt) {
            stop(new Cause.Interrupted(interrupt.signal(), " while waiting for slots in the pool"));
        } else if (request instanceof Request.Forward forward) {
            suspended = forward.signal() == Signal.STOP || (suspended && forward.signal() != Signal.CONT);
            run().ifPresent(job -> job.forward(forward.signal()));
            if (state == State.QUEUED) {
                changed.accept(this);
            }
        }
    }

    @Override
    public void onClosed() {
        terminal.onGone();
        stop(new Cause.Problem(ExitStatus.JRUN_FAILED, "", "its jrun has gone"));
    }

    private void queue(Placement planned) throws UsageException {
        Recording recording = Recording.of(planned.command().options(), planned.invocation());
        terminal.begin(recording);
        planned.plan().warnings().forEach(terminal::say);
        if (!planned.invocation().javaCommand().equals(Self.javaCommand())) {
            terminal.say("jars and classes run on the pool's Java, " + Self.javaCommand() + ", and not on "
                    + planned.invocation().javaCommand() + "; to use that, run it as the job's program");
        }
        Optional<String> listing = planned.plan().listingInsteadOfLaunch();
        if (listing.isPresent()) {
            terminal.list(listing.get());
            finish(List.of());
        } else {
            placement = planned;
            state = State.QUEUED;
            timer = loop.schedule(
                    planned.command().settings().stallNotice(),
                    () -> terminal.say("waiting for slots in the pool; jrun --ps shows who has them"));
        }
    }

    private void finish(List<Cause> causes) {
        if (state != State.ENDED) {
            Outcome outcome = causes.isEmpty() ? Outcome.SUCCESS : Verdict.of(causes, context.get());
            client.sendLater(() -> new Reply.Done(terminal.closeFiles(outcome)));
            end();
        }
    }

    private void end(Reply last) {
        client.send(last);
        end();
    }

    /** The client closes the connection, once it has read all. */
    private void end() {
        state = State.ENDED;
        run = null;
        timer.cancel();
        changed.accept(this);
    }
}
