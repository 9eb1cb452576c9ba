package jrun.launcher.pool;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Supplier;
import jrun.daemon.ExitStatus;
import jrun.daemon.os.Signal;
import jrun.daemon.os.Threads;
import jrun.daemon.os.Trouble;
import jrun.launcher.Session;
import jrun.launcher.console.Console;
import jrun.launcher.console.Streams;
import jrun.launcher.control.Activity;
import jrun.launcher.job.Cause;
import jrun.launcher.job.JobRun;
import jrun.launcher.job.Jobs;
import jrun.launcher.options.Invocation;
import jrun.launcher.options.UsageException;
import jrun.launcher.report.StartContext;
import jrun.launcher.report.Verdict;
import jrun.rml.EventLoop;
import org.jspecify.annotations.Nullable;

/**
 * A pool's jobs, first come, first served, so that small ones cannot starve a large one. The job at the head runs as it
 * would in the empty pool if those slots are free, and otherwise on any free slots that take as many ranks.
 */
final class JobQueue {
    private final Slots slots;
    private final Jobs jobs;
    private final EventLoop loop;
    private final Supplier<StartContext> context;
    private final Map<String, String> poolEnvironment;

    /** At most one thread per client, so a job whose files hang holds up no other. */
    private final Executor planner = Executors.newCachedThreadPool(work -> Threads.create("plan", work));

    private final Set<PooledJob> all = new LinkedHashSet<>();
    private final Deque<PooledJob> waiting = new ArrayDeque<>();
    private boolean placing;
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
        plan(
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
            if (!job.isSuspended()) {
                return job;
            }
        }
        return null;
    }

    private void advance() {
        changedWhilePlacing = placing;
        for (PooledJob head = head(); !placing && head != null; head = head()) {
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
        } else if (slots.free() >= preferred.size()) {
            placeAgain(head, slots.offer(true), other -> tryStart(head, other, false), noRoom -> {});
        }
        return false;
    }

    private void placeAgain(
            PooledJob head, Slots.Offer offer, Consumer<Placement> placed, Consumer<UsageException> refused) {
        placing = true;
        Placement before = head.placement();
        plan(
                () -> before.on(offer),
                placement -> afterPlacing(head, () -> placed.accept(placement)),
                failure -> afterPlacing(head, () -> refused.accept(failure)));
    }

    private void afterPlacing(PooledJob head, Runnable step) {
        placing = false;
        Placement before = head.placement();
        if (head() == head) {
            step.run();
        }
        // With nothing new, trying again would only give the same answer.
        if (changedWhilePlacing
                || head() != head
                || !before.hosts().equals(head.placement().hosts())) {
            advance();
        }
    }

    private boolean tryStart(PooledJob job, Placement placement, boolean mayCrowd) {
        Map<String, Integer> taken =
                placement.size() == job.placement().size() ? slots.take(placement.spec(), mayCrowd) : Map.of();
        if (!taken.isEmpty()) {
            waiting.remove(job);
            job.launch(placement, taken, jobs, slots::daemonOf);
        }
        return !taken.isEmpty();
    }

    /** One job's trouble, even a bug, is never the pool's. */
    private <T> void plan(Step<T> step, Consumer<T> planned, Consumer<UsageException> refused) {
        planner.execute(() -> {
            try {
                T result = step.run();
                loop.execute(() -> planned.accept(result));
            } catch (UsageException e) {
                loop.execute(() -> refused.accept(e));
            } catch (RuntimeException | OutOfMemoryError e) {
                loop.execute(() -> refused.accept(new UsageException(Trouble.describe(e), ExitStatus.JRUN_FAILED)));
            }
        });
    }

    private interface Step<T> {
        T run() throws UsageException;
    }
}
