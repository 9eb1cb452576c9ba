package jrun.launcher.runtime;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import jrun.launcher.console.Event;
import jrun.launcher.console.JobTerminal;
import jrun.launcher.console.Terminal;
import jrun.launcher.plan.JobPlan;
import jrun.launcher.plan.Placement;
import jrun.launcher.runtime.job.Aftermath;
import jrun.launcher.runtime.job.Cause;
import jrun.launcher.runtime.job.CauseText;
import jrun.launcher.runtime.job.JobRun;
import jrun.launcher.runtime.job.JobView;
import jrun.launcher.runtime.job.RankStates;
import jrun.launcher.runtime.job.RunningJobs;
import jrun.os.ExitStatus;
import jrun.os.Signal;
import jrun.protocol.Launch;
import jrun.protocol.RankExit;
import jrun.protocol.Reply;
import jrun.protocol.Request;
import jrun.protocol.spec.JobSpec;
import jrun.rml.Countdown;

/**
 * One attempt at a submitted job, with all the jobs that it and its descendants spawn. The submitted one has the number
 * 1. Whatever comes from outside reaches them all, and the family has ended when the last of them has.
 */
public final class Family {
    static final int MAX_DEPTH = 64;

    /** Running, or being placed. There is no limit on how many may follow each other. */
    static final int MAX_JOBS = 256;

    private final JobPlan plan;
    private final Placement first;
    private final String runId;
    private final int restartCount;
    private final Terminal terminal;
    private final FamilyRuntime runtime;
    private final Consumer<List<Cause>> done;
    private final NavigableMap<Integer, Member> members = new TreeMap<>();
    private final Set<Spawning> spawnings = new LinkedHashSet<>();
    private final FamilyCauses causes = new FamilyCauses();
    private Aftermath aftermath = Aftermath.NONE;
    private int lastNumber = 1;
    private boolean hasSpawned;
    private boolean suspended;

    /** One job's ranks at one moment. */
    public record View(int job, JobView view) {}

    /** Launches the first job, for which the ledger has room. {@code done} hears what went wrong, if anything did. */
    Family(
            SubmittedJob job,
            JobPlan plan,
            Placement placement,
            int restartCount,
            Terminal terminal,
            FamilyRuntime runtime,
            Consumer<List<Cause>> done) {
        this.plan = plan;
        this.first = placement;
        this.runId = job.runId();
        this.restartCount = restartCount;
        this.terminal = terminal;
        this.runtime = runtime;
        this.done = done;
        members.put(1, new Member(1, job, placement, terminal, Optional.empty()));
    }

    public int ranks() {
        return members.values().stream()
                .mapToInt(member -> member.placement.size())
                .sum();
    }

    public List<String> hostsWithRanks() {
        return members.values().stream()
                .flatMap(member -> member.placement.hostsWithRanks().stream())
                .distinct()
                .toList();
    }

    /** Finds out what each rank is doing, within a short deadline. The views are in the order of their jobs. */
    public void inspect(boolean withStacks, Consumer<List<View>> then) {
        Map<Integer, View> views = new TreeMap<>();
        Runnable oneAnswered = Countdown.of(members.size(), () -> then.accept(List.copyOf(views.values())));
        members.forEach((number, member) -> member.run.inspect(withStacks, view -> {
            views.put(number, new View(number, view));
            oneAnswered.run();
        }));
    }

    /** For a family that is ending already, as in {@link JobRun#kill}. */
    public void kill() {
        runs().forEach(JobRun::kill);
    }

    boolean isEnding() {
        return runs().stream().allMatch(JobRun::isEnding);
    }

    Aftermath aftermath() {
        return aftermath;
    }

    void stop(Cause cause) {
        impose(cause, run -> run.stop(cause));
    }

    void interrupt(Signal signal) {
        terminal.hurry();
        impose(new Cause.Interrupted(signal, ""), run -> run.interrupt(signal));
    }

    void forward(Signal signal) {
        suspended = signal == Signal.STOP || (suspended && signal != Signal.CONT);
        runs().forEach(run -> run.forward(signal));
    }

    void onTimeLimit(Duration limit) {
        terminal.hurry();
        showRanksAndStop(situation -> new Cause.TimeLimit(limit, situation));
    }

    private void showRanksAndStop(Function<String, Cause> cause) {
        if (isEnding()) {
            stopAndInsist(cause.apply(""));
            return;
        }
        inspect(true, views -> {
            StringBuilder situation = new StringBuilder();
            for (View each : views) {
                String ranks = RankStates.withStacks(each.view);
                situation.append(hasSpawned ? "\n  job " + each.job + ":" + ranks.replace("\n", "\n  ") : ranks);
            }
            stopAndInsist(cause.apply(situation.toString()));
        });
    }

    private void stopAndInsist(Cause cause) {
        impose(cause, run -> run.stopAndInsist(cause));
    }

    private void impose(Cause cause, Consumer<JobRun> end) {
        causes.onImposed(cause);
        runs().forEach(end);
    }

    private List<JobRun> runs() {
        return members.values().stream().map(member -> member.run).toList();
    }

    /** One launched job. */
    private final class Member implements JobRun.Listener {
        private final int number;
        private final Ledger.Holder slots;
        private final Placement placement;
        private final JobTerminal own;
        private final JobRun run;

        /** Its number and those of its ancestors. */
        private final List<Integer> line = new ArrayList<>();

        /** Its parent's request, until that has been answered. */
        private Optional<Consumer<Reply>> unanswered;

        private boolean didNotStart;

        Member(int number, Ledger.Holder slots, Placement placement, JobTerminal own, Optional<Spawning> origin) {
            this.number = number;
            this.slots = slots;
            this.placement = placement;
            this.own = own;
            this.unanswered = origin.map(spawning -> spawning.reply);
            origin.ifPresent(spawning -> line.addAll(spawning.parent.line));
            line.add(number);
            RunningJobs.Order order = new RunningJobs.Order(
                    placement,
                    runtime.ledger().take(slots, placement.spec()),
                    runId,
                    restartCount,
                    origin.map(Spawning::asParent));
            this.run = runtime.running().launch(order, plan.settings(), own, this);
        }

        @Override
        public void onAllStarted() {
            if (!didNotStart) {
                answer(() -> runtime.running().describe(run));
            }
        }

        @Override
        public void onActivity() {
            if (plan.settings().idleTimeout().isPresent()) {
                members.values().forEach(member -> member.run.onActivity());
            } else {
                run.onActivity();
            }
        }

        @Override
        public void onIdle(Cause.Idle idle) {
            if (hasSpawned) {
                showRanksAndStop(situation -> new Cause.Idle(idle.limit(), situation));
            } else {
                stopAndInsist(idle);
            }
        }

        @Override
        public void onSpawn(int rank, Request.Spawn request, Consumer<Reply> reply) {
            if (line.size() > MAX_DEPTH) {
                reply.accept(overLimit(MAX_DEPTH + " generations of spawned jobs"));
            } else if (members.size() + spawnings.size() >= MAX_JOBS) {
                reply.accept(overLimit(MAX_JOBS + " jobs at once in one family"));
            } else {
                Spawning spawning = new Spawning(this, rank, request, reply);
                spawnings.add(spawning);
                spawning.spawn.place();
            }
        }

        @Override
        public void onFailure(Cause cause) {
            if (didNotStart) {
                return;
            } else if (unanswered.isPresent() && isFailureToStart(cause)) {
                didNotStart = true;
                runtime.running().disconnect(run);
                run.stop(new Cause.WithAnother(cause.status(), ""));
                return;
            }
            causes.onFailure(number);
            if (cause instanceof Cause.RankFailed || cause instanceof Cause.Aborted) {
                // Whether its other ranks had started by then is chance, and is not to decide what the parent hears.
                answer(() -> runtime.running().describe(run));
            }
            if (run.isEnding()) {
                cancelSpawns();
                if (run.launch().restartable() && runs().stream().noneMatch(JobRun::isTolerant)) {
                    // The next attempt could not begin while any of this one is left.
                    runs().stream()
                            .filter(other -> !other.isEnding())
                            .forEach(other -> other.stop(new Cause.WithAnother(cause.status(), "")));
                }
            }
        }

        @Override
        public void onEnded(List<Cause> ended) {
            members.remove(number);
            cancelSpawns();
            Aftermath left = run.aftermath();
            aftermath = aftermath.and(
                    new Aftermath(left.unconfirmed(), left.uncleanHosts(), number == 1 && left.couldNotStart()));
            if (number > 1) {
                own.record(new Event.SpawnedEnded(
                        ended.isEmpty() ? ExitStatus.SUCCESS : ended.get(0).status()));
            }
            answer(() -> new Reply.Refused(Reply.Reason.CANNOT_START, String.join("; ", CauseText.of(ended))));
            if (!didNotStart) {
                causes.onEnded(number, ended, hasSpawned);
            }
            if (members.isEmpty()) {
                giveBackUnlessFirst();
                done.accept(causes.all());
                return;
            }
            if (!isEnding()) {
                boolean died = !run.hasFailedAfterMpi() && ended.stream().noneMatch(Cause.Aborted.class::isInstance);
                causes.tellNow(number, terminal, died && runs().stream().anyMatch(JobRun::isTolerant));
            }
            runtime.ledger().giveBack(slots);
            runtime.onChanged();
            List.copyOf(spawnings).forEach(spawning -> spawning.spawn.onSlotsFreed());
        }

        /** The first job's slots may be kept for its next attempt. */
        private void giveBackUnlessFirst() {
            if (number > 1) {
                runtime.ledger().giveBack(slots);
            }
        }

        private void cancelSpawns() {
            for (Spawning spawning : List.copyOf(spawnings)) {
                if (spawning.parent.equals(this)) {
                    spawning.spawn.cancel();
                    spawnings.remove(spawning);
                }
            }
        }

        private void answer(Supplier<Reply> reply) {
            unanswered.ifPresent(parent -> parent.accept(reply.get()));
            unanswered = Optional.empty();
        }

        private static Reply overLimit(String limit) {
            return new Reply.Refused(Reply.Reason.OVER_LIMIT, "jrun's limit is " + limit);
        }

        private static boolean isFailureToStart(Cause cause) {
            return cause instanceof Cause.DaemonLost
                    || (cause instanceof Cause.Problem problem
                            && !problem.host().isEmpty())
                    || (cause instanceof Cause.RankFailed failed
                            && failed.exit().manner() == RankExit.Manner.COULD_NOT_START);
        }
    }

    /** One job that is yet to be launched. */
    private final class Spawning implements Spawn.Owner {
        private final Member parent;
        private final int rank;
        private final Request.Spawn request;
        private final Consumer<Reply> reply;
        private final Spawn spawn;

        /** Given when it is first needed, so that a spawn that is refused uses none up. */
        private int number;

        Spawning(Member parent, int rank, Request.Spawn request, Consumer<Reply> reply) {
            this.parent = parent;
            this.rank = rank;
            this.request = request;
            this.reply = reply;
            this.spawn = new Spawn(request, plan, runtime, this);
        }

        @Override
        public List<JobRun> others() {
            return members.values().stream()
                    .filter(member -> !parent.line.contains(member.number))
                    .map(member -> member.run)
                    .toList();
        }

        @Override
        public Placement placementOf(JobSpec spec) {
            number = number == 0 ? ++lastNumber : number;
            return first.ofSpawned(number, spec);
        }

        @Override
        public void launch(Placement placed) {
            spawnings.remove(this);
            if (parent.run.isEnding()) {
                return;
            }
            JobSpec spec = placed.spec();
            Placement placement = placementOf(spec.with(new JobSpec.Slots(
                    first.spec().slots().total(),
                    spec.slots().perHost(),
                    runtime.ledger().crowdedBy(spec))));
            JobTerminal own = terminal.forSpawned(new Event.Lineage(number, parent.number, rank), placement);
            Member child = new Member(number, spawn, placement, own, Optional.of(this));
            members.put(number, child);
            hasSpawned = true;
            if (suspended) {
                child.run.forward(Signal.STOP);
            }
        }

        @Override
        public void refuse(String why) {
            spawnings.remove(this);
            reply.accept(new Reply.Refused(Reply.Reason.CANNOT_START, why));
        }

        @Override
        public void say(String text) {
            parent.own.say(text);
        }

        private Launch.Parent asParent() {
            Launch launch = parent.run.launch();
            return new Launch.Parent(parent.run.outline(), rank, launch.familyId(), request.library(), request.keys());
        }
    }
}
