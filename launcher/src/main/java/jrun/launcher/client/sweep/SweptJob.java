package jrun.launcher.client.sweep;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import jrun.launcher.cli.Command;
import jrun.launcher.cli.Invocation;
import jrun.launcher.cli.PoolOptions;
import jrun.launcher.cli.Settings;
import jrun.launcher.cli.SweepFile;
import jrun.launcher.cli.UsageException;
import jrun.launcher.client.Client;
import jrun.launcher.client.CommandSession;
import jrun.launcher.console.Console;
import jrun.launcher.console.Recording;
import jrun.launcher.console.Streams;
import jrun.launcher.control.Activity;
import jrun.launcher.plan.CommandPlan;
import jrun.launcher.plan.JobPlan;
import jrun.launcher.plan.Occupancy;
import jrun.launcher.plan.Placement;
import jrun.launcher.plan.Plan;
import jrun.launcher.plan.Resources;
import jrun.launcher.plan.SpawnPlan;
import jrun.launcher.report.ExitReport;
import jrun.launcher.report.Outcome;
import jrun.launcher.report.RestartReport;
import jrun.launcher.runtime.Family;
import jrun.launcher.runtime.Restart;
import jrun.launcher.runtime.SubmittedJob;
import jrun.launcher.runtime.job.Cause;
import jrun.os.ProcessLimits;
import jrun.os.Signal;
import jrun.protocol.Request;
import jrun.protocol.spec.Stream;

/** The job of one line. It has a console of its own, whose streams are kept until its end. */
final class SweptJob implements Client {
    private final SweepFile.Line line;
    private final Sweep.Parts parts;
    private final Spool stdout;
    private final Spool stderr;
    private final Streams streams;
    private final Console console;
    private final CommandSession session;
    private Optional<Read> read = Optional.empty();
    private List<Cause> refusal = List.of();
    private Optional<SubmittedJob> job = Optional.empty();
    private Outcome outcome = Outcome.SUCCESS;
    private OptionalLong launchedAtNs = OptionalLong.empty();
    private int restarts;

    private record Read(CommandPlan plan, List<String> warnings, Optional<String> listing, Recording recording) {}

    /** Time in the queue is what a sweep is made of. */
    private record Quiet(CommandPlan plan) implements JobPlan {
        @Override
        public Settings settings() {
            return plan.settings();
        }

        @Override
        public boolean tellsOfWaiting() {
            return false;
        }

        @Override
        public Placement place(Resources offer) throws UsageException {
            return plan.place(offer);
        }

        @Override
        public SpawnPlan.Result place(Request.Spawn spawn, Occupancy occupancy) throws UsageException {
            return plan.place(spawn, occupancy);
        }
    }

    /** Off the loop, since it reads the job's files. */
    SweptJob(SweepFile.Line line, Resources pool, Sweep.Parts parts) {
        this.line = line;
        this.parts = parts;
        this.stdout = new Spool(parts.temporary());
        this.stderr = new Spool(parts.temporary());
        long nowMillis = System.currentTimeMillis();
        this.streams = new Streams("/proc/self", into -> -1, Optional.of(stdout), stderr, false, () -> nowMillis);
        this.console = new Console(parts.loop(), streams, "line " + line.number() + ": ");
        this.session = new CommandSession(this, console, causes -> {
            outcome = ExitReport.of(causes, parts.context().get());
            return outcome;
        });
        try {
            read = Optional.of(read(pool));
        } catch (UsageException e) {
            refusal = List.of(Cause.of(e));
        }
    }

    /** {@code over} runs when its output is whole. */
    void run(Consumer<LineResult> over) {
        session.start(status -> {
            job.ifPresent(SubmittedJob::release);
            over.accept(new LineResult(
                    line.number(),
                    line.text(),
                    status,
                    status != 0 && outcome.isSuccess() ? "error" : outcome.cause(),
                    Instant.now().truncatedTo(ChronoUnit.MILLIS).toString(),
                    Duration.ofNanos(ageNs()).toMillis(),
                    restarts,
                    hosts(),
                    outcome.messages()));
        });
    }

    /** Whether it has yet to get its first slots. */
    boolean isQueued() {
        if (launchedAtNs.isEmpty() && job.filter(SubmittedJob::wasLaunched).isPresent()) {
            launchedAtNs = OptionalLong.of(parts.loop().nanoTime());
        }
        return launchedAtNs.isEmpty();
    }

    long number() {
        return line.number();
    }

    Spool output(Stream stream) {
        return stream == Stream.STDOUT ? stdout : stderr;
    }

    Optional<Family> family() {
        return job.flatMap(SubmittedJob::run);
    }

    Optional<Activity> activity(long id, long pool) {
        return job.map(known -> Activity.ofJob(
                id,
                known,
                Optional.of(pool),
                hosts(),
                ageNs(),
                read.orElseThrow().plan.invocation().arguments()));
    }

    @Override
    public void start(Consumer<List<Cause>> done) {
        Read given = read.orElse(null);
        if (given == null) {
            done.accept(refusal);
            return;
        }
        console.startRecording(given.recording);
        given.warnings.forEach(console::say);
        if (given.listing.isPresent()) {
            console.list(given.listing.get());
            done.accept(List.of());
            return;
        }
        Restart.Listener report = new RestartReport(given.plan, console);
        job = Optional.of(parts.runtime()
                .submit(
                        new Quiet(given.plan),
                        console,
                        (restart, next) -> {
                            restarts = restart.count();
                            report.onRestart(restart, next);
                        },
                        done));
    }

    @Override
    public void interrupt(Signal signal) {
        job.ifPresent(known -> known.interrupt(signal));
    }

    @Override
    public void fail(Cause cause) {
        job.ifPresent(known -> known.fail(cause));
    }

    private Read read(Resources pool) throws UsageException {
        Invocation in = parts.invocation().withArguments(line.words());
        Command.Run run = parts.command().jobOf(line.number(), in);
        Plan plan = Plan.inPool(run, in, pool.pool());
        PoolOptions.requireEncryption(run.settings(), parts.command().settings());
        List<String> warnings = new ArrayList<>(plan.warnings());
        warnings.removeAll(parts.command().pool().options().warnings());
        return new Read(
                new CommandPlan(run, in, plan, ProcessLimits.INHERITED),
                warnings,
                plan.listingInsteadOfLaunch(warnings::add),
                Recording.open(run.options(), in, streams, ProcessLimits.INHERITED));
    }

    private long ageNs() {
        return launchedAtNs.isEmpty() ? 0 : parts.loop().nanoTime() - launchedAtNs.getAsLong();
    }

    private List<String> hosts() {
        return job.filter(SubmittedJob::wasLaunched)
                .flatMap(SubmittedJob::placement)
                .map(Placement::hostsWithRanks)
                .orElse(List.of());
    }
}
