package jrun.launcher.pool;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import jrun.daemon.ExitStatus;
import jrun.daemon.os.Signal;
import jrun.launcher.Session;
import jrun.launcher.console.Console;
import jrun.launcher.console.Streams;
import jrun.launcher.control.Activity;
import jrun.launcher.job.Background;
import jrun.launcher.job.Cause;
import jrun.launcher.job.JobRun;
import jrun.launcher.job.Jobs;
import jrun.launcher.options.Invocation;
import jrun.launcher.options.UsageException;
import jrun.launcher.output.OutputFormat;
import jrun.launcher.report.StartContext;
import jrun.launcher.report.Verdict;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;
import org.jspecify.annotations.Nullable;

/**
 * A pool's jobs, first come, first served, so that small ones cannot starve a large one. The job at the head runs as it
 * would in the empty pool if those slots are free, and otherwise on any free slots that take as many ranks.
 */
final class JobQueue {
    /** A job whose files take longer than this lets the others pass. */
    private static final Duration FILE_PATIENCE = Duration.ofSeconds(1);

    private final Slots slots;
    private final Jobs jobs;
    private final EventLoop loop;
    private final Supplier<StartContext> context;
    private final Map<String, String> poolEnvironment;

    private final Background background;

    private final Set<PooledJob> all = new LinkedHashSet<>();
    private final Map<PooledJob, List<OutputFormat>> withFiles = new HashMap<>();
    private final Deque<PooledJob> waiting = new ArrayDeque<>();
    /** The job for which the others wait, while it is planned anew or its files are made. */
    private @Nullable PooledJob placing;

    private boolean changedWhilePlacing;
    private Runnable onEmpty = () -> {};

    JobQueue(
            Slots slots,
            Jobs jobs,
            EventLoop loop,
            Supplier<StartContext> context,
            Map<String, String> poolEnvironment) {
        this.slots = slots;
        this.jobs = jobs;
        this.loop = loop;
        this.context = context;
        this.background = new Background(loop);
        this.poolEnvironment = poolEnvironment;
    }

    void submit(Client client) {
        Streams streams = client.streams();
        Console console = new Console(loop, streams);
        PooledJob job = new PooledJob(client.submission(), console, loop, this::onChanged);
        Session session = new Session(job, console, causes -> Verdict.of(causes, context.get()));
        all.add(job);
        session.start(status -> {
            client.exit(status);
            onOver(job);
        });
        client.listen(
                signal -> onSignal(signal, session, job),
                () -> job.fail(new Cause.Problem(ExitStatus.JRUN_FAILED, "", "its jrun has gone")));
        Invocation invocation = client.submission().under(poolEnvironment);
        Slots.Offer everything = slots.offer(false);
        offLoop(
                job,
                () -> PooledJob.Reading.of(invocation, everything, streams),
                read -> {
                    if (read.isEmpty()) {
                        client.sendBack();
                        job.finish(List.of());
                    } else if (job.accept(read.get())) {
                        client.keep();
                        waiting.add(job);
                        advance();
                    }
                },
                job::refuse);
    }

    void onSlotsLost() {
        advance();
    }

    void forEachRunning(Consumer<JobRun> action) {
        List.copyOf(all).forEach(job -> job.run().ifPresent(action));
    }

    Optional<JobRun> running(long id) {
        return all.stream().filter(job -> job.id() == id).findFirst().flatMap(PooledJob::run);
    }

    List<Activity> activities(long pool) {
        List<Activity> activities = new ArrayList<>();
        all.forEach(job -> job.activity(pool).ifPresent(activities::add));
        return activities;
    }

    void endAll(Cause cause, Runnable then) {
        waiting.clear();
        List.copyOf(all).forEach(job -> job.evict(cause));
        onEmpty = then;
        if (all.isEmpty()) {
            onAllOver();
        }
    }

    private static void onSignal(Signal signal, Session session, PooledJob job) {
        switch (signal) {
            case INT, TERM, HUP -> session.interrupt(signal);
            case STOP -> job.suspend(() -> {});
            case CONT -> job.resume();
            default -> job.forward(signal);
        }
    }

    private void onChanged(PooledJob job) {
        if (job.hasEnded()) {
            waiting.remove(job);
            slots.giveBack(job.held());
        }
        loop.execute(this::advance);
    }

    private void onOver(PooledJob job) {
        job.onWrittenOut();
        all.remove(job);
        withFiles.getOrDefault(job, List.of()).forEach(this::discard);
        withFiles.remove(job);
        if (all.isEmpty()) {
            onAllOver();
        }
    }

    private void onAllOver() {
        Runnable then = onEmpty;
        onEmpty = () -> {};
        then.run();
    }

    /** A job whose jrun is suspended lets others pass, or it would take slots and then sit on them. */
    private @Nullable PooledJob head() {
        for (PooledJob job : waiting) {
            if (!job.isSuspended() && !job.isHeldUp()) {
                return job;
            }
        }
        return null;
    }

    private void advance() {
        changedWhilePlacing = placing != null;
        for (PooledJob head = head(); placing == null && head != null; head = head()) {
            if (!place(head)) {
                return;
            }
        }
    }

    /** Returns whether the job has started. */
    private boolean place(PooledJob head) {
        Placement preferred = head.placement();
        if (!slots.has(preferred.spec())) {
            placeAgain(
                    head,
                    slots.offer(false),
                    head::replace,
                    noRoom -> head.refuse(new UsageException(
                            "the pool lost a host while this job waited; " + noRoom.getMessage(),
                            ExitStatus.JRUN_FAILED)));
        } else if (tryStart(head, preferred, true)) {
            return true;
        } else if (placing == null && slots.free() >= preferred.size()) {
            placeAgain(head, slots.offer(true), other -> tryStart(head, other, false), noRoom -> {});
        }
        return false;
    }

    private void placeAgain(
            PooledJob head, Slots.Offer offer, Consumer<Placement> placed, Consumer<UsageException> refused) {
        Placement before = head.placement();
        whileOthersWait(head, () -> before.on(offer), placed, refused);
    }

    private <T> void whileOthersWait(
            PooledJob head, Background.Step<T> step, Consumer<T> done, Consumer<UsageException> refused) {
        placing = head;
        offLoop(
                head,
                step,
                result -> afterPlacing(head, () -> done.accept(result)),
                failure -> afterPlacing(head, () -> refused.accept(failure)));
    }

    private void afterPlacing(PooledJob head, Runnable step) {
        boolean passed = !head.equals(placing);
        if (!passed) {
            placing = null;
        }
        Placement before = head.placement();
        if (head.equals(head()) || (passed && waiting.contains(head) && !head.isSuspended())) {
            step.run();
        }
        // With nothing new, trying again would only give the same answer.
        if (changedWhilePlacing
                || passed
                || !head.equals(head())
                || !before.hosts().equals(head.placement().hosts())) {
            advance();
        }
    }

    /** The output files are made before the slots are taken, so that a job that hangs on them holds none. */
    private boolean tryStart(PooledJob job, Placement placement, boolean mayCrowd) {
        Map<String, Integer> needed =
                placement.size() == job.placement().size() ? slots.ifFree(placement.spec(), mayCrowd) : Map.of();
        if (needed.isEmpty()) {
            return false;
        }
        if (placement.format().awaitsFiles()) {
            whileOthersWait(
                    job,
                    () -> makeFiles(job, placement.format()),
                    made -> tryStart(job, placement, mayCrowd),
                    job::refuse);
            return false;
        }
        slots.take(needed);
        waiting.remove(job);
        job.launch(placement, needed, jobs, slots::daemonOf);
        return true;
    }

    /** The job may never be launched with them, or be over already, and a FIFO's reader waits until it is closed. */
    private OutputFormat makeFiles(PooledJob job, OutputFormat format) throws UsageException {
        format.makeFiles();
        loop.execute(() -> {
            if (all.contains(job)) {
                withFiles.computeIfAbsent(job, key -> new ArrayList<>()).add(format);
            } else {
                discard(format);
            }
        });
        return format;
    }

    private void discard(OutputFormat format) {
        background.start(format::discard);
    }

    private <T> void offLoop(
            PooledJob job, Background.Step<T> step, Consumer<T> done, Consumer<UsageException> refused) {
        Timer patience = loop.schedule(FILE_PATIENCE, () -> {
            job.onHeldUp();
            if (job.equals(placing)) {
                placing = null;
                advance();
            }
        });
        Consumer<Runnable> over = then -> {
            patience.cancel();
            job.onFilesDone();
            then.run();
        };
        background.run(
                step,
                result -> over.accept(() -> done.accept(result)),
                failure -> over.accept(() -> refused.accept(failure)));
    }
}
