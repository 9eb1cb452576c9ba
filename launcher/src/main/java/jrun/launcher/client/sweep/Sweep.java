package jrun.launcher.client.sweep;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import jrun.launcher.cli.Command;
import jrun.launcher.cli.Invocation;
import jrun.launcher.cli.SweepFile;
import jrun.launcher.cli.UsageException;
import jrun.launcher.client.Client;
import jrun.launcher.console.Console;
import jrun.launcher.console.Streams;
import jrun.launcher.control.Activity;
import jrun.launcher.control.Served;
import jrun.launcher.plan.Resources;
import jrun.launcher.report.StartContext;
import jrun.launcher.runtime.Background;
import jrun.launcher.runtime.Family;
import jrun.launcher.runtime.JobRuntime;
import jrun.launcher.runtime.job.Cause;
import jrun.launcher.runtime.job.CauseText;
import jrun.launcher.text.Folding;
import jrun.launcher.text.Text;
import jrun.os.Signal;
import jrun.protocol.spec.Stream;
import jrun.rml.Countdown;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;

/**
 * {@code jrun --sweep}. It reads only a few lines ahead of those that run, and a job is forgotten once its output and
 * its record are written, so its memory does not grow with the file.
 *
 * <pre>
 * STARTING -ready-&gt; READING -the end of the file, or a cause-&gt; DRAINING -no job is left-&gt; CLOSING
 * </pre>
 */
public final class Sweep implements Client, Served, JobRuntime.Listener {
    private static final int LOOK_AHEAD = 4;

    /** Jobs that have ended wait for the output's reader, and past so many, no more begin. */
    private static final int MAX_UNWRITTEN = 64;

    private static final Duration PROGRESS_PERIOD = Duration.ofMillis(250);

    /** For {@code --ps}, a job is named by the sweep's process id and then its line, in so many digits. */
    private static final long LINES_PER_ID = 10_000_000;

    private final Parts parts;
    private final Console console;
    private final boolean showsProgress;
    private final SweepFile file;
    private final Optional<Joblog> joblog;
    private final Tally tally = new Tally();
    private final Set<SweptJob> active = new LinkedHashSet<>();
    private final List<SweptJob> queued = new ArrayList<>();
    private final List<Cause> causes = new ArrayList<>();
    private final AtomicLong skipped = new AtomicLong();
    private Consumer<List<Cause>> done = ended -> {};
    private State state = State.STARTING;
    private boolean reading;
    private int unwritten;
    private Timer progress = Timer.NONE;

    private enum State {
        STARTING,
        READING,
        DRAINING,
        CLOSING
    }

    /** What the sweep shares with its jobs. */
    public record Parts(
            Command.Sweep command,
            Invocation invocation,
            JobRuntime runtime,
            EventLoop loop,
            Background background,
            Supplier<StartContext> context) {
        String temporary() {
            String chosen = invocation.environment().getOrDefault("TMPDIR", "");
            return chosen.startsWith("/") ? chosen : "/tmp";
        }
    }

    /** It may block on the two files. */
    public Sweep(Parts parts, Console console, Streams streams) throws UsageException {
        this.parts = parts;
        this.console = console;
        this.showsProgress = streams.stderrIsTerminal();
        String directory = parts.invocation.directory();
        this.file = SweepFile.open(parts.command.file(), directory);
        Optional<String> name = parts.command.joblog();
        this.joblog = name.isEmpty()
                ? Optional.empty()
                : Optional.of(Joblog.open(name.get(), parts.command.resume(), directory, parts.temporary(), streams));
    }

    @Override
    public void start(Consumer<List<Cause>> whenDone) {
        done = whenDone;
        parts.runtime.start(this);
    }

    @Override
    public void onReady() {
        if (state == State.STARTING) {
            state = State.READING;
            showProgress();
            advance();
        }
    }

    @Override
    public void onQueueAdvanced() {
        queued.removeIf(job -> !job.isQueued());
        advance();
    }

    @Override
    public void onFailed(Cause cause) {
        fail(cause);
    }

    @Override
    public void onHostsLost(List<String> hosts, Cause.DaemonLost loss) {
        if (parts.runtime.resources().pool().hosts().isEmpty()) {
            stopReading(loss);
            advance();
        } else if (!hosts.isEmpty()) {
            console.say(Folding.hosts(hosts) + " left the sweep: " + CauseText.headline(loss, "what had started it"));
        }
    }

    @Override
    public void interrupt(Signal signal) {
        console.hurry();
        stopReading(new Cause.Interrupted(signal, ""));
        List.copyOf(active).forEach(job -> job.interrupt(signal));
        advance();
    }

    @Override
    public void fail(Cause cause) {
        stopReading(cause);
        List.copyOf(active).forEach(job -> job.fail(Cause.failure("the sweep has been stopped")));
        advance();
    }

    @Override
    public List<Activity> activities() {
        long id = ProcessHandle.current().pid();
        List<Activity> all = new ArrayList<>();
        if (state != State.STARTING && state != State.CLOSING) {
            all.add(Activity.ofPool(
                    id, true, parts.runtime.resources().pool(), parts.loop.nanoTime(), parts.invocation.arguments()));
        }
        active.forEach(job -> job.activity(idOf(job), id).ifPresent(all::add));
        return all;
    }

    @Override
    public Optional<Family> job(long id) {
        return active.stream().filter(job -> idOf(job) == id).findFirst().flatMap(SweptJob::family);
    }

    private static long idOf(SweptJob job) {
        return ProcessHandle.current().pid() * LINES_PER_ID + job.number() % LINES_PER_ID;
    }

    private void advance() {
        if (state == State.READING && !reading && queued.size() < LOOK_AHEAD && unwritten < MAX_UNWRITTEN) {
            reading = true;
            Resources pool = parts.runtime.resources();
            parts.background.run(() -> nextLine().map(line -> new SweptJob(line, pool, parts)), this::onRead, cause -> {
                stopReading(cause);
                advance();
            });
        } else if (state == State.DRAINING && active.isEmpty() && unwritten == 0) {
            close();
        }
    }

    /** Off the loop. */
    private Optional<SweepFile.Line> nextLine() throws UsageException {
        Optional<SweepFile.Line> line = file.next();
        while (line.isPresent() && joblog.isPresent() && joblog.get().hasSucceeded(line.get())) {
            skipped.incrementAndGet();
            line = file.next();
        }
        return line;
    }

    private void onRead(Optional<SweptJob> next) {
        reading = false;
        if (state == State.READING && next.isEmpty()) {
            state = State.DRAINING;
        } else if (state == State.READING) {
            SweptJob job = next.orElseThrow();
            active.add(job);
            queued.add(job);
            job.run(result -> onEnded(job, result));
        }
        advance();
    }

    /** The record comes after the output, so that a sweep that is resumed has lost none. */
    private void onEnded(SweptJob job, LineResult result) {
        active.remove(job);
        queued.remove(job);
        unwritten++;
        if (causes.isEmpty() || result.succeeded()) {
            tally.add(result);
        }
        List<Stream> streams = new ArrayList<>(List.of(Stream.values()));
        streams.removeIf(stream -> job.output(stream).isEmpty());
        Runnable oneWritten = Countdown.of(streams.size() + 1, () -> record(result));
        streams.forEach(stream -> console.copy(stream, job.output(stream)::open, oneWritten));
        oneWritten.run();
        advance();
    }

    private void record(LineResult result) {
        Runnable recorded = () -> {
            unwritten--;
            advance();
        };
        if (joblog.isEmpty() || console.hasLostOutput()) {
            recorded.run();
            return;
        }
        parts.background.run(
                () -> {
                    joblog.get().add(result);
                    return result;
                },
                same -> recorded.run(),
                cause -> {
                    stopReading(cause);
                    recorded.run();
                });
    }

    private void stopReading(Cause cause) {
        if (causes.isEmpty()) {
            causes.add(cause);
        }
        state = state == State.CLOSING ? state : State.DRAINING;
    }

    private void showProgress() {
        if (showsProgress) {
            console.showProgress(tally.progress(active.size() - queued.size(), skipped.get()));
            progress = parts.loop.schedule(PROGRESS_PERIOD, this::showProgress);
        }
    }

    private void close() {
        state = State.CLOSING;
        progress.cancel();
        console.endProgress();
        if (skipped.get() > 0) {
            console.say("skipped " + Text.count(skipped.get(), "line") + " that had succeeded before");
        }
        tally.failure().ifPresent(causes::add);
        parts.runtime.close(causes, done);
    }
}
