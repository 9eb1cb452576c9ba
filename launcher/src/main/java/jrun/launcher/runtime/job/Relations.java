package jrun.launcher.runtime.job;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import jrun.launcher.text.Folding;
import jrun.protocol.FenceId;
import jrun.protocol.JobOrder;
import jrun.protocol.Launch;

/**
 * The running jobs, and how they stand to each other. Two that are <em>acquainted</em> hear of each other's departures
 * and end. Two that are <em>connected</em> may be waiting for each other, so the failure of one ends both. Two that a
 * native library has disconnected are <em>parted</em>: a communicator merged from theirs would join them still, unseen.
 */
final class Relations {
    /** In place of a count: a spawn has connected them, and the first connection that their library makes is that. */
    private static final int BY_SPAWN = -1;

    private final Map<Integer, Job> jobs = new TreeMap<>();

    /** @param connections how many it has to each job that it is connected to */
    private record Job(
            JobRun run, Set<Integer> acquaintances, Map<Integer, Integer> connections, Set<Integer> parted) {}

    void onLaunched(JobRun run) {
        int number = run.launch().job();
        jobs.put(number, new Job(run, new TreeSet<>(), new TreeMap<>(), new TreeSet<>()));
        run.launch().parent().ifPresent(parent -> {
            introduce(number, parent.job().job());
            change(number, parent.job().job(), count -> BY_SPAWN);
        });
    }

    Optional<JobRun> find(int number) {
        return Optional.ofNullable(jobs.get(number)).map(Job::run);
    }

    /** In the order of their launches. */
    List<JobRun> all() {
        return jobs.values().stream().map(Job::run).toList();
    }

    void introduce(int one, int other) {
        if (one != other && jobs.containsKey(one) && jobs.containsKey(other)) {
            job(one).acquaintances.add(other);
            job(other).acquaintances.add(one);
        }
    }

    void setConnected(int one, int other, boolean connected) {
        introduce(one, other);
        change(one, other, count -> connected ? 1 : 0);
    }

    void onFenceReleased(FenceId fence) {
        List<Integer> members = fence.members().jobs();
        IntUnaryOperator change = switch (fence.purpose()) {
            case PLAIN -> count -> count;
            case CONNECT -> count -> Math.max(0, count) + 1;
            case DISCONNECT -> count -> Math.max(0, count - 1);
        };
        for (int i = 0; i < members.size(); i++) {
            for (int other : members.subList(0, i)) {
                introduce(members.get(i), other);
                change(members.get(i), other, change);
                if (fence.purpose() == FenceId.Purpose.DISCONNECT) {
                    job(other).parted.add(members.get(i));
                    job(members.get(i)).parted.add(other);
                }
            }
        }
    }

    void disconnectAll(int number) {
        List.copyOf(job(number).connections.keySet()).forEach(other -> setConnected(number, other, false));
        job(number).parted.forEach(other -> job(other).parted.remove(number));
        job(number).parted.clear();
    }

    void onDeparted(int number, List<Integer> ranks) {
        for (int other : job(number).acquaintances) {
            job(other).run.tell(new JobOrder.OtherDeparted(other, number, ranks));
        }
    }

    /** The job goes on without these ranks. A job that is connected to it has to do the same, or end. */
    void onDead(int number, List<Integer> ranks) {
        for (int other : List.copyOf(job(number).acquaintances)) {
            JobRun run = job(other).run;
            if (run.isTolerant()) {
                run.tell(new JobOrder.OtherDead(other, number, ranks));
            } else if (job(number).connections.containsKey(other) && !run.isEnding()) {
                run.stop(Cause.failure("a job that is connected to this one goes on without " + Folding.ranks(ranks)
                        + " (--with-ft ulfm), which this one cannot"));
            }
        }
    }

    /** @param goesOn whether the job outlives this failure, as those that keep going will then do too */
    void onFailure(int number, Cause cause, boolean goesOn) {
        Launch failed = job(number).run.launch();
        boolean byDeath = cause instanceof Cause.RankFailed || cause instanceof Cause.DaemonLost;
        for (int other : List.copyOf(job(number).acquaintances)) {
            JobRun run = job(other).run;
            if (run.isEnding() || (goesOn && run.keepsGoing())) {
                continue;
            }
            boolean isHeldUp = job(number).run.holdsUpParent()
                    && failed.parent().orElseThrow().job().job() == other;
            if (byDeath && run.isTolerant() && !isHeldUp) {
                List<Integer> all =
                        IntStream.range(0, failed.spec().size()).boxed().toList();
                run.tell(new JobOrder.OtherDead(other, number, goesOn ? List.of() : all));
            } else if (job(number).connections.containsKey(other)) {
                boolean related = run.launch().familyId().equals(failed.familyId());
                run.stop(new Cause.WithAnother(cause.status(), related ? "" : describe(failed, cause)));
            } else if (job(number).parted.contains(other)) {
                run.onPartedJobFailed();
            }
        }
    }

    void onEnded(int number, int status) {
        disconnectAll(number);
        for (int other : Objects.requireNonNull(jobs.remove(number)).acquaintances) {
            job(other).acquaintances.remove(number);
            job(other).run.tell(new JobOrder.OtherEnded(other, number, status));
        }
    }

    private static String describe(Launch failed, Cause cause) {
        List<String> words = CauseText.of(List.of(cause));
        return "a job that is connected to this one has failed ("
                + failed.spec().programs().get(0).executable().name() + ")"
                + (words.isEmpty() ? "" : ": " + words.get(0));
    }

    private void change(int one, int other, IntUnaryOperator change) {
        if (one != other && jobs.containsKey(one) && jobs.containsKey(other)) {
            int count = change.applyAsInt(job(one).connections.getOrDefault(other, 0));
            job(one).connections.compute(other, (key, old) -> count == 0 ? null : count);
            job(other).connections.compute(one, (key, old) -> count == 0 ? null : count);
        }
    }

    private Job job(int number) {
        return Objects.requireNonNull(jobs.get(number));
    }
}
