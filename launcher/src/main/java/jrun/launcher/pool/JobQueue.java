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
import jrun.daemon.Release;
import jrun.daemon.os.Threads;
import jrun.daemon.os.Trouble;
import jrun.launcher.control.Activity;
import jrun.launcher.control.Connection;
import jrun.launcher.control.Reply;
import jrun.launcher.control.Request;
import jrun.launcher.job.Cause;
import jrun.launcher.job.JobRun;
import jrun.launcher.job.Jobs;
import jrun.launcher.options.Command;
import jrun.launcher.options.UsageException;
import jrun.launcher.report.StartContext;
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
    private final String release = Release.version();

    /** At most one thread per client, so a job whose files hang holds up no other. */
    private final Executor planner = Executors.newCachedThreadPool(work -> Threads.create("plan", work));

    private final Set<PooledJob> all = new LinkedHashSet<>();
    private final Deque<PooledJob> waiting = new ArrayDeque<>();
    private boolean placing;
    private boolean changedWhilePlacing;
    private Runnable onEmpty = () -> {};

    JobQueue(Slots slots, Jobs jobs, EventLoop loop, Supplier<StartContext> context) {
        this.slots = slots;
        this.jobs = jobs;
        this.loop = loop;
        this.context = context;
    }

    PooledJob submit(Request.Submit submission, Connection<Reply> client) {
        PooledJob job = new PooledJob(submission, client, loop, context, this::onChanged);
        all.add(job);
        Slots.Offer everything = slots.offer(false);
        plan(
                () -> read(submission, everything),
                placement -> {
                    if (job.accept(placement)) {
                        waiting.add(job);
                        advance();
                    }
                },
                job::refuse);
        return job;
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
        List.copyOf(all).forEach(job -> job.stop(cause));
        onEmpty = then;
        if (all.isEmpty()) {
            then.run();
        }
    }

    /** Empty if the command is no job. */
    private Optional<Placement> read(Request.Submit submission, Slots.Offer offer) throws UsageException {
        if (!submission.release().equals(release)) {
            throw new UsageException("this is jrun " + submission.release() + ", and the pool is " + release);
        }
        return Command.parse(submission.invocation()) instanceof Command.Run run
                ? Optional.of(Placement.of(run, submission.invocation(), offer))
                : Optional.empty();
    }

    private void onChanged(PooledJob job) {
        if (job.hasEnded()) {
            all.remove(job);
            waiting.remove(job);
            slots.giveBack(job.held());
            if (all.isEmpty()) {
                onEmpty.run();
            }
        }
        loop.execute(this::advance);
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
            job.start(placement, taken, jobs, slots::daemonOf);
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
