package jrun.launcher.pool;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import jrun.daemon.os.Signal;
import jrun.launcher.Task;
import jrun.launcher.console.Console;
import jrun.launcher.console.Recording;
import jrun.launcher.console.Streams;
import jrun.launcher.control.Activity;
import jrun.launcher.job.Cause;
import jrun.launcher.job.JobRun;
import jrun.launcher.job.Jobs;
import jrun.launcher.options.Command;
import jrun.launcher.options.Invocation;
import jrun.launcher.options.Settings;
import jrun.launcher.options.UsageException;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;
import org.jspecify.annotations.Nullable;

/** One client's job in a pool. PLANNING, QUEUED, RUNNING and ENDED, or straight to ENDED from any of them. */
final class PooledJob implements Task {
    private static final String WAITING_FOR_FILES = " while waiting for one of the job's files";

    private final Submission submission;
    private final Console console;
    private final EventLoop loop;
    private final Consumer<PooledJob> changed;
    private final long submittedAtNs;
    private Consumer<List<Cause>> done = causes -> {};
    private State state = State.PLANNING;
    private @Nullable Placement placement;
    private @Nullable JobRun run;
    private Map<String, Integer> held = Map.of();
    private Timer timer = Timer.NONE;
    private Timer fileLimit = Timer.NONE;
    private boolean suspended;
    private boolean heldUp;

    private enum State {
        PLANNING,
        QUEUED,
        RUNNING,
        ENDED
    }

    /**
     * All that had to be read from files, off the loop.
     *
     * @param listing what the command wants in place of a launch
     */
    record Reading(Placement placement, Optional<String> listing, Recording recording) {
        /** Empty if the command is no job. */
        static Optional<Reading> of(Invocation invocation, Slots.Offer offer, Streams streams) throws UsageException {
            if (!(Command.parse(invocation) instanceof Command.Run run)) {
                return Optional.empty();
            }
            Placement placement = Placement.of(run, invocation, offer);
            Optional<String> listing = placement.plan().listingInsteadOfLaunch(saidOfThePlacement -> {});
            return Optional.of(new Reading(placement, listing, Recording.open(run.options(), invocation, streams)));
        }
    }

    /** {@code changed} hears when the job ends, and when it is suspended or resumed in the queue. */
    PooledJob(Submission submission, Console console, EventLoop loop, Consumer<PooledJob> changed) {
        this.submission = submission;
        this.console = console;
        this.loop = loop;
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

    boolean isHeldUp() {
        return heldUp;
    }

    /** One of its files is slow to open or read. Unlike time in the queue, that counts towards its limit. */
    void onHeldUp() {
        heldUp = true;
        Optional<Duration> limit = placement == null
                ? Command.timeLimit(submission.invocation())
                : placement.command().settings().timeout();
        if (limit.isPresent() && state != State.ENDED) {
            fileLimit = loop.schedule(limit.get(), () -> evict(new Cause.TimeLimit(limit.get(), WAITING_FOR_FILES)));
        }
    }

    void onFilesDone() {
        heldUp = false;
        fileLimit.cancel();
    }

    boolean hasEnded() {
        return state == State.ENDED;
    }

    Map<String, Integer> held() {
        return held;
    }

    Optional<JobRun> run() {
        return Optional.ofNullable(state == State.RUNNING ? run : null);
    }

    Optional<Activity> activity(long pool) {
        if (placement == null) {
            return Optional.empty();
        }
        return Optional.of(new Activity(
                id(),
                "job",
                state == State.QUEUED ? "queued" : run == null || run.isEnding() ? "ending" : "running",
                Optional.of(pool),
                placement.size(),
                run == null ? List.of() : placement.hosts(),
                (loop.nanoTime() - submittedAtNs) / 1_000_000_000,
                submission.invocation().arguments()));
    }

    /** Takes the result of planning, and returns whether the job now needs slots. */
    boolean accept(Reading reading) {
        Placement planned = reading.placement();
        if (state != State.PLANNING) {
            reading.recording().abandon();
            return false;
        }
        console.startRecording(reading.recording());
        planned.plan().warnings().forEach(console::say);
        planned.warning().ifPresent(console::say);
        warnOfOtherJava();
        Optional<String> listing = reading.listing();
        if (listing.isPresent()) {
            console.list(listing.get());
            finish(List.of());
            return false;
        }
        placement = planned;
        state = State.QUEUED;
        timer = loop.schedule(
                planned.command().settings().stallNotice(),
                () -> console.say("waiting for slots in the pool; jrun --ps shows who has them"));
        return true;
    }

    void replace(Placement other) {
        placement = other;
    }

    void refuse(UsageException refusal) {
        fail(new Cause.Problem(refusal.status(), "", String.valueOf(refusal.getMessage())));
    }

    void launch(Placement chosen, Map<String, Integer> taken, Jobs jobs, ToIntFunction<String> daemonOfHost) {
        placement = chosen;
        held = taken;
        console.use(chosen.format());
        console.list(chosen.plan().listing(chosen.spec()));
        Settings settings = chosen.command().settings();
        JobRun started = jobs.launch(chosen.spec(), daemonOfHost, settings, console, this::finish);
        run = started;
        state = State.RUNNING;
        timer.cancel();
        // Time in the queue does not count, or the last jobs of a sweep would never get to run.
        settings.timeout().ifPresent(limit -> timer = loop.schedule(limit, () -> started.onTimeLimit(limit)));
    }

    /** Ends it, and does not wait for a reader of its output who has stopped reading. */
    void evict(Cause cause) {
        console.hurry();
        fail(cause);
    }

    void finish(List<Cause> causes) {
        if (state != State.ENDED) {
            if (state != State.RUNNING) {
                timer.cancel();
            }
            state = State.ENDED;
            fileLimit.cancel();
            changed.accept(this);
            done.accept(causes);
        }
    }

    /** The time limit holds until now, for a job whose last output is not being read. */
    void onWrittenOut() {
        timer.cancel();
    }

    @Override
    public void start(Consumer<List<Cause>> whenDone) {
        done = whenDone;
    }

    @Override
    public void interrupt(Signal signal) {
        if (state == State.RUNNING && run != null) {
            run.interrupt(signal);
        } else {
            evict(new Cause.Interrupted(signal, heldUp ? WAITING_FOR_FILES : " while waiting for slots in the pool"));
        }
    }

    @Override
    public void fail(Cause cause) {
        run().ifPresentOrElse(job -> job.stop(cause), () -> finish(List.of(cause)));
    }

    @Override
    public void forward(Signal signal) {
        run().ifPresent(job -> job.forward(signal));
    }

    @Override
    public void suspend(Runnable ready) {
        setSuspended(true);
        ready.run();
    }

    @Override
    public void resume() {
        setSuspended(false);
    }

    private void setSuspended(boolean now) {
        suspended = now;
        forward(now ? Signal.STOP : Signal.CONT);
        if (state == State.QUEUED) {
            changed.accept(this);
        }
    }

    private void warnOfOtherJava() {
        if (submission.otherJava().isPresent()) {
            console.say("jars and classes run on the pool's Java, " + Submission.ranksJava() + ", and not on "
                    + submission.otherJava().get() + "; to use that, run it as the job's program");
        }
    }
}
