package jrun.launcher.runtime;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import jrun.launcher.console.Terminal;
import jrun.launcher.plan.JobPlan;
import jrun.launcher.plan.Placement;
import jrun.launcher.plan.Resources;
import jrun.launcher.plan.output.OutputFormat;
import jrun.launcher.runtime.job.Aftermath;
import jrun.launcher.runtime.job.Cause;
import jrun.launcher.text.Folding;
import jrun.net.Entropy;
import jrun.os.Signal;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;
import org.jspecify.annotations.Nullable;

/**
 * One job from its submission to its end, as its client and the queue see it. It may end in any state.
 *
 * <pre>
 * AWAITING_HOSTS -the cluster is ready-&gt; QUEUED -its turn, and slots-&gt; RUNNING -nothing is left-&gt; ENDED
 * RUNNING -it failed, and has a restart left-&gt; QUEUED
 * </pre>
 */
public final class SubmittedJob implements Ledger.Holder {
    private static final String PLANNING = "one of the job's files";
    private static final Duration QUIET_WAIT_FOR_HOSTS = Duration.ofSeconds(3);

    private final long arrival;
    private final String runId = Entropy.hex(8);
    private final JobPlan plan;
    private final Terminal terminal;
    private final EventLoop loop;
    private final Background background;
    private final Owner owner;
    private final Restart.Listener restarts;
    private final Consumer<List<Cause>> done;
    private final JobClock clock;

    /** A FIFO's reader waits until these are closed, even if the job is never launched with them. */
    private final List<OutputFormat> withFiles = new ArrayList<>();

    private State state = State.AWAITING_HOSTS;
    private Optional<Placement> placement = Optional.empty();
    private @Nullable Family run;
    private @Nullable Restart restart;
    private int restartCount;
    private Timer slotNotice = Timer.NONE;
    private Timer replacementDeadline = Timer.NONE;

    /** An end that came from outside the job. An attempt that is failing already would not keep it as a cause. */
    private Optional<Cause> imposedEnd = Optional.empty();

    /** What a step in the background is waiting for, while there is one. */
    private Optional<String> step = Optional.empty();

    private boolean heldUp;
    private boolean suspended;
    private boolean released;

    private enum State {
        AWAITING_HOSTS,
        QUEUED,
        RUNNING,
        ENDED
    }

    /** The runtime, as a job needs it. */
    interface Owner extends FamilyRuntime {
        String describeAwaitedHosts();

        /** The job wants its place back. Its restart is to wait for these daemons, which may still have its ranks. */
        void onRestart(SubmittedJob job, Restart restart, Set<Integer> unconfirmed);

        /** Zero unless hosts are missing, and others may come in their place. */
        Duration replacementWait();

        void planAgain(SubmittedJob job);

        /** Finds out whether Slurm's TERM was for some nodes only. If so, no more ranks are placed on those. */
        void retireTerminatedHosts(Consumer<Boolean> anySpared);

        void onEnded(SubmittedJob job);
    }

    /** @param arrival its place in the queue, which it keeps for all its attempts */
    SubmittedJob(
            long arrival,
            JobPlan plan,
            Terminal terminal,
            Owner owner,
            Restart.Listener restarts,
            Consumer<List<Cause>> done) {
        this.arrival = arrival;
        this.restarts = restarts;
        this.plan = plan;
        this.terminal = terminal;
        this.loop = owner.loop();
        this.background = owner.background();
        this.owner = owner;
        this.done = done;
        this.clock = new JobClock(plan.timeLimit(), loop, this::onTimeLimit);
        updateClock();
    }

    /** Where it runs, or would like to. */
    public Optional<Placement> placement() {
        return placement;
    }

    public boolean wasLaunched() {
        return run != null || restart != null;
    }

    public boolean isRestarting() {
        return state == State.QUEUED && restart != null;
    }

    /** Whether it is over, or its present attempt is coming to an end. */
    public boolean isEnding() {
        return state == State.ENDED || (run != null && run.isEnding());
    }

    /** Whether it would go on as it is without this host. */
    public boolean canSpare(String host) {
        if (state != State.RUNNING) {
            return isRestarting();
        }
        return imposedEnd.isEmpty()
                && (!isEnding() || hasRestartsLeft())
                && !placement.orElseThrow().hostsWithRanks().contains(host)
                && !Objects.requireNonNull(run).hostsWithRanks().contains(host);
    }

    /** Present while it is running. */
    public Optional<Family> run() {
        return Optional.ofNullable(state == State.RUNNING ? run : null);
    }

    /** The user wants an end. Asked again, it stops being gentle. */
    public void interrupt(Signal signal) {
        if (run != null) {
            impose(new Cause.Interrupted(signal, ""));
            run.interrupt(signal);
        } else {
            terminal.hurry();
            fail(new Cause.Interrupted(signal, whileWaiting()));
        }
    }

    public void fail(Cause cause) {
        impose(cause);
        run().ifPresentOrElse(
                        job -> job.stop(cause),
                        () -> end(restart == null ? List.of(cause) : restart.cutShortBy(cause)));
    }

    /** Passes a signal on to the ranks. */
    public void forward(Signal signal) {
        if (run != null) {
            run().ifPresent(job -> job.forward(signal));
        } else if (signal != Signal.STOP && signal != Signal.CONT) {
            terminal.say(signal + " came " + (restart == null ? "before any rank had started" : "between two attempts")
                    + ", and was not passed on");
        }
    }

    /** While its client is suspended, a job lets others pass, or it would take slots and then sit on them. */
    public void setSuspended(boolean now) {
        suspended = now;
        forward(now ? Signal.STOP : Signal.CONT);
        owner.onChanged();
    }

    /** Its last output has been written. The time limit holds until now, in case nobody reads that. */
    public void release() {
        released = true;
        updateClock();
        withFiles.forEach(format -> background.threads().execute(format::discard));
        withFiles.clear();
    }

    long arrival() {
        return arrival;
    }

    String runId() {
        return runId;
    }

    Duration killGrace() {
        return plan.settings().killGrace();
    }

    /** Whether something is left of its last attempt, so that the next cannot begin. */
    boolean awaitsLastAttempt() {
        return restart != null && restart.awaited().isPresent();
    }

    /** What it waits for from now on, if anything, has a notice of its own. */
    void onVacated(int daemon) {
        if (restart != null && state == State.QUEUED) {
            restart.onVacated(daemon);
            if (!restart.awaitsHosts()) {
                slotNotice.cancel();
                slotNotice = loop.schedule(plan.settings().stallNotice(), this::noticeWait);
            }
            owner.onChanged();
        }
    }

    /** It cannot be placed, or its files cannot be made. */
    void refuse(Cause refusal) {
        end(restart == null ? List.of(refusal) : restart.refusedFor(refusal));
    }

    boolean isBusy() {
        return step.isPresent();
    }

    boolean stepsAside() {
        return suspended || heldUp || (restart != null && restart.awaitsOnlyTheReader());
    }

    /** Finds where it would like to run. */
    void plan(Resources whole, Consumer<Cause> refused) {
        state = State.QUEUED;
        if (restart != null) {
            restart.setAwaitingReplacement(false);
        }
        inBackground(
                PLANNING,
                () -> plan.place(whole),
                preferred -> {
                    if (!waitsForMoreThan(preferred.size(), whole)) {
                        onPlanned(withEarlierOutput(preferred));
                    }
                },
                refusal -> {
                    if (!waitsForMoreThan(0, whole)) {
                        refused.accept(refusal);
                    }
                });
    }

    boolean awaitsReplacement() {
        return isRestarting() && Objects.requireNonNull(restart).awaitsReplacement();
    }

    /** A restart does not settle for fewer ranks than it had while a replacement for a lost host may still come. */
    private boolean waitsForMoreThan(int ranks, Resources offered) {
        Restart next = restart;
        Duration wait = owner.replacementWait();
        if (next == null || ranks >= next.failed().size()) {
            return false;
        } else if (!offered.equals(owner.ledger().whole())) {
            owner.planAgain(this);
            return true;
        } else if (wait.isZero() || next.hasGivenUpOnReplacement()) {
            return false;
        }
        if (replacementDeadline.equals(Timer.NONE)) {
            terminal.say(
                    "waiting up to " + Folding.duration(wait) + " for a host to come in the place of the lost one");
            replacementDeadline = loop.schedule(wait, () -> {
                next.giveUpOnReplacement();
                if (awaitsReplacement()) {
                    owner.planAgain(this);
                }
            });
        }
        next.setAwaitingReplacement(true);
        return true;
    }

    /** Finds where else it could run with as many ranks. */
    void search(Offers offers, Consumer<Optional<Placement>> found) {
        int size = placement.orElseThrow().size();
        inBackground(
                PLANNING,
                () -> offers.best(plan, size),
                best -> found.accept(best.map(this::withEarlierOutput)),
                this::refuse);
    }

    void makeFiles(OutputFormat format) {
        inBackground(
                "the output files to be made",
                () -> {
                    format.makeFiles();
                    loop.execute(() -> keepUntilReleased(format));
                    return format;
                },
                made -> {},
                this::refuse);
    }

    void launch(Placement chosen) {
        state = State.RUNNING;
        placement = Optional.of(chosen);
        restart = null;
        slotNotice.cancel();
        replacementDeadline.cancel();
        replacementDeadline = Timer.NONE;
        updateClock();
        terminal.use(chosen.format());
        terminal.list(chosen.listing());
        run = new Family(this, plan, chosen, restartCount, terminal, owner, this::onAttemptEnded);
    }

    private void onAttemptEnded(List<Cause> causes) {
        Aftermath aftermath = Objects.requireNonNull(run).aftermath();
        if (!hasRestartsLeft() || !Restart.mayFollow(causes) || aftermath.couldNotStart()) {
            end(causes);
        } else if (causes.contains(new Cause.AfterSlurmsTerm())) {
            owner.retireTerminatedHosts(anySpared -> {
                if (anySpared) {
                    beginRestart(causes, aftermath);
                } else {
                    end(causes);
                }
            });
        } else {
            // Later, because the cluster may be in the middle of telling of a loss.
            loop.execute(() -> beginRestart(causes, aftermath));
        }
    }

    private boolean hasRestartsLeft() {
        return restartCount < plan.settings().maxRestarts();
    }

    private void beginRestart(List<Cause> causes, Aftermath aftermath) {
        Restart next = new Restart(restartCount + 1, causes, placement.orElseThrow());
        if (imposedEnd.isPresent()) {
            end(causes.contains(imposedEnd.get()) ? causes : next.cutShortBy(imposedEnd.get()));
            return;
        } else if (!aftermath.uncleanHosts().isEmpty()) {
            end(next.refusedFor(Cause.failure(
                    "processes of its last attempt may be left on " + Folding.hosts(aftermath.uncleanHosts()))));
            return;
        }
        restartCount++;
        restart = next;
        run = null;
        terminal.rewindInput();
        owner.onRestart(this, next, aftermath.unconfirmed());
        slotNotice = loop.schedule(
                next.awaitsHosts() ? QUIET_WAIT_FOR_HOSTS : plan.settings().stallNotice(), this::noticeWait);
        terminal.whenWritten(() -> {
            next.onOutputWritten();
            owner.onChanged();
        });
    }

    private void impose(Cause cause) {
        imposedEnd = imposedEnd.or(() -> Optional.of(cause));
    }

    private Placement withEarlierOutput(Placement fresh) {
        return restart == null ? fresh : fresh.after(restart.failed());
    }

    private void onPlanned(Placement preferred) {
        if (placement.isEmpty()) {
            preferred.warning().ifPresent(terminal::say);
            slotNotice = loop.schedule(plan.settings().stallNotice(), this::noticeWait);
        }
        placement = Optional.of(preferred);
        if (restart != null) {
            restart.announceOnce(restarts, preferred);
        }
    }

    private void noticeWait() {
        if (isBusy() && !heldUp) {
            slotNotice = loop.schedule(Background.PATIENCE, this::noticeWait);
        } else if (plan.tellsOfWaiting() || awaited().isPresent()) {
            terminal.say("waiting for " + awaited().orElse("slots in the pool; jrun --ps shows who has them"));
        }
    }

    /** Empty if it is only slots. */
    private Optional<String> awaited() {
        return Optional.ofNullable(restart).flatMap(Restart::awaited).or(() -> step);
    }

    private void keepUntilReleased(OutputFormat format) {
        withFiles.removeIf(format::sharesFilesWith);
        withFiles.add(format);
        if (released) {
            release();
        }
    }

    private <T> void inBackground(String awaited, Background.Step<T> work, Consumer<T> then, Consumer<Cause> refused) {
        step = Optional.of(awaited);
        setHeldUp(false);
        Timer patience = loop.schedule(Background.PATIENCE, () -> {
            setHeldUp(true);
            owner.onChanged();
        });
        Consumer<Runnable> over = next -> {
            patience.cancel();
            step = Optional.empty();
            setHeldUp(false);
            if (state == State.QUEUED) {
                next.run();
                owner.onChanged();
            }
        };
        background.run(
                work,
                result -> over.accept(() -> then.accept(result)),
                cause -> over.accept(() -> refused.accept(cause)));
    }

    private void setHeldUp(boolean now) {
        heldUp = now;
        updateClock();
    }

    /** Time in the queue before the first attempt does not count, or the last of many jobs would never get to run. */
    private void updateClock() {
        clock.setRunning(!released && (state != State.QUEUED || heldUp || restartCount > 0));
    }

    private void onTimeLimit() {
        Duration limit = plan.timeLimit().orElseThrow();
        if (run != null) {
            impose(new Cause.TimeLimit(limit, ""));
            run.onTimeLimit(limit);
        } else {
            terminal.hurry();
            fail(new Cause.TimeLimit(limit, whileWaiting()));
        }
    }

    private String whileWaiting() {
        return " while waiting for "
                + (state == State.AWAITING_HOSTS
                        ? owner.describeAwaitedHosts()
                        : awaited().orElse("slots in the pool"));
    }

    private void end(List<Cause> causes) {
        if (state != State.ENDED) {
            state = State.ENDED;
            slotNotice.cancel();
            replacementDeadline.cancel();
            updateClock();
            owner.onEnded(this);
            done.accept(causes);
        }
    }
}
