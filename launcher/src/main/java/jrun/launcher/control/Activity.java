package jrun.launcher.control;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import jrun.launcher.plan.Placement;
import jrun.launcher.plan.allocation.Allocation;
import jrun.launcher.runtime.Family;
import jrun.launcher.runtime.SubmittedJob;
import jrun.start.Host;

/**
 * A job or a pool. This is also the JSON of {@code --ps}, which scripts rely on: fields may be added, but never
 * changed.
 *
 * @param id the process id of its jrun
 * @param type {@code job} or {@code pool}
 * @param state {@code starting}, {@code queued}, {@code running}, {@code restarting}, {@code ending} or
 *     {@code not_answering}
 * @param pool the pool that a job runs in
 * @param ranks with those of the jobs that it has spawned; for a pool, its slots
 * @param command jrun's arguments
 */
public record Activity(
        long id,
        String type,
        String state,
        Optional<Long> pool,
        int ranks,
        List<String> hosts,
        long seconds,
        List<String> command) {
    public static Activity ofJob(
            long id, SubmittedJob job, Optional<Long> pool, List<String> hosts, long ageNs, List<String> command) {
        String waiting = job.isRestarting() ? "restarting" : pool.isPresent() ? "queued" : "starting";
        String state = job.isEnding() ? "ending" : job.run().isPresent() ? "running" : waiting;
        return new Activity(
                id,
                "job",
                state,
                pool,
                job.run()
                        .map(Family::ranks)
                        .orElse(job.placement().map(Placement::size).orElse(0)),
                hosts,
                Duration.ofNanos(ageNs).toSeconds(),
                command);
    }

    public static Activity ofPool(long id, boolean running, Allocation.Pool pool, long ageNs, List<String> command) {
        return new Activity(
                id,
                "pool",
                running ? "running" : "ending",
                Optional.empty(),
                pool.slots().stream().mapToInt(Integer::intValue).sum(),
                pool.hosts().stream().map(Host::name).toList(),
                Duration.ofNanos(ageNs).toSeconds(),
                command);
    }
}
