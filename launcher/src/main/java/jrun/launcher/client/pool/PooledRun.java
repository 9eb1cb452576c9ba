package jrun.launcher.client.pool;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import jrun.launcher.cli.Command;
import jrun.launcher.cli.Invocation;
import jrun.launcher.cli.PoolOptions;
import jrun.launcher.cli.UsageException;
import jrun.launcher.client.Client;
import jrun.launcher.client.CommandSession;
import jrun.launcher.console.Console;
import jrun.launcher.console.Recording;
import jrun.launcher.console.Streams;
import jrun.launcher.control.Activity;
import jrun.launcher.plan.CommandPlan;
import jrun.launcher.plan.Plan;
import jrun.launcher.plan.Resources;
import jrun.launcher.report.ExitReport;
import jrun.launcher.report.RestartReport;
import jrun.launcher.runtime.Background;
import jrun.launcher.runtime.Family;
import jrun.launcher.runtime.SubmittedJob;
import jrun.launcher.runtime.job.Cause;
import jrun.os.Signal;
import jrun.rml.EventLoop.Timer;

/** A {@code jrun} inside a pool, as the pool carries it out: it reads the command, and submits its job. */
final class PooledRun implements Client {
    private static final String READING = " while waiting for one of the job's files";

    private final ClientConnection connection;
    private final ClientRequest request;
    private final PoolServer.Parts parts;
    private final Streams streams;
    private final Console console;
    private final long arrivedAtNs;
    private Consumer<List<Cause>> done = causes -> {};
    private Optional<SubmittedJob> job = Optional.empty();
    private Timer readingLimit = Timer.NONE;
    private boolean reading = true;
    private boolean suspended;

    /**
     * All that had to be read from files.
     *
     * @param listing what the command wants in place of a launch
     */
    private record Read(CommandPlan plan, List<String> warnings, Optional<String> listing, Recording recording) {}

    PooledRun(ClientConnection connection, PoolServer.Parts parts) {
        this.connection = connection;
        this.request = connection.request();
        this.parts = parts;
        this.streams = connection.streams();
        this.console = new Console(parts.loop(), streams);
        this.arrivedAtNs = parts.loop().nanoTime();
    }

    /** {@code over} runs when the client has its exit status. */
    void serve(Runnable over) {
        CommandSession session = new CommandSession(
                this, console, causes -> ExitReport.of(causes, parts.context().get()));
        session.start(status -> {
            connection.exit(status);
            job.ifPresent(SubmittedJob::release);
            over.run();
        });
        connection.listen(signal -> onSignal(signal, session), () -> fail(Cause.failure("its jrun has gone")));
    }

    long id() {
        return request.pid();
    }

    Optional<Family> run() {
        return job.flatMap(SubmittedJob::run);
    }

    Optional<Activity> activity(long pool) {
        return job.flatMap(known -> known.placement()
                .map(placement -> Activity.ofJob(
                        id(),
                        known,
                        Optional.of(pool),
                        known.run()
                                .map(Family::hostsWithRanks)
                                .orElse(known.wasLaunched() ? placement.hostsWithRanks() : List.of()),
                        parts.loop().nanoTime() - arrivedAtNs,
                        request.invocation().arguments())));
    }

    /** Ends it, and does not wait for a reader of its output who has stopped reading. */
    void evict(Cause cause) {
        console.hurry();
        fail(cause);
    }

    @Override
    public void start(Consumer<List<Cause>> whenDone) {
        done = whenDone;
        Resources whole = parts.runtime().resources();
        readingLimit = parts.loop()
                .schedule(
                        Background.PATIENCE,
                        () -> Command.timeLimit(request.invocation())
                                .ifPresent(limit -> readingLimit = parts.loop()
                                        .schedule(limit, () -> evict(new Cause.TimeLimit(limit, READING)))));
        parts.background()
                .run(() -> read(whole), read -> read.ifPresentOrElse(this::submit, this::sendBack), this::fail);
    }

    @Override
    public void interrupt(Signal signal) {
        job.ifPresentOrElse(known -> known.interrupt(signal), () -> evict(new Cause.Interrupted(signal, READING)));
    }

    @Override
    public void fail(Cause cause) {
        job.ifPresentOrElse(known -> known.fail(cause), () -> endUnsubmitted(List.of(cause)));
    }

    /** Off the loop. Empty if the command is no job. */
    private Optional<Read> read(Resources whole) throws UsageException {
        Invocation invocation = request.under(parts.environment());
        if (!(Command.parse(invocation) instanceof Command.Run run)) {
            return Optional.empty();
        }
        Plan plan = Plan.inPool(run, invocation, whole.pool());
        PoolOptions.requireEncryption(run.settings(), parts.settings());
        List<String> warnings = new ArrayList<>(plan.warnings());
        Optional<String> listing = plan.listingInsteadOfLaunch(warnings::add);
        request.otherJava()
                .ifPresent(java -> warnings.add("jars and classes run on the pool's Java, " + ClientRequest.ranksJava()
                        + ", and not on " + java + "; to use that, run it as the job's program"));
        Recording recording = Recording.open(run.options(), invocation, streams, request.limits());
        return Optional.of(
                new Read(new CommandPlan(run, invocation, plan, request.limits()), warnings, listing, recording));
    }

    private void submit(Read read) {
        if (!reading) {
            read.recording.abandon();
            return;
        }
        console.startRecording(read.recording);
        read.warnings.forEach(console::say);
        if (read.listing.isPresent()) {
            console.list(read.listing.get());
            endUnsubmitted(List.of());
            return;
        }
        stopReading();
        connection.keep();
        job = Optional.of(parts.runtime().submit(read.plan, console, new RestartReport(read.plan, console), done));
        job.get().setSuspended(suspended);
    }

    private void sendBack() {
        connection.sendBack();
        endUnsubmitted(List.of());
    }

    private void endUnsubmitted(List<Cause> causes) {
        if (reading) {
            stopReading();
            done.accept(causes);
        }
    }

    private void stopReading() {
        reading = false;
        readingLimit.cancel();
    }

    private void onSignal(Signal signal, CommandSession session) {
        switch (signal) {
            case INT, TERM, HUP -> session.interrupt(signal);
            case STOP, CONT -> {
                suspended = signal == Signal.STOP;
                job.ifPresent(known -> known.setSuspended(suspended));
            }
            default -> job.ifPresent(known -> known.forward(signal));
        }
    }
}
