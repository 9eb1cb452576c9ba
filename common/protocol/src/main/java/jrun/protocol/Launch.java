package jrun.protocol;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jrun.os.ProcessLimits;
import jrun.protocol.spec.Framework;
import jrun.protocol.spec.JobSpec;
import jrun.protocol.spec.OtherJobs;
import jrun.rml.Credit;
import jrun.rml.Names;

/**
 * Start your ranks of a job.
 *
 * @param job its number in the cluster
 * @param uniqueId tells this job's processes and files from those of any other job anywhere
 * @param daemons the daemon of each of the spec's hosts
 * @param otherJobs by the name of each host that the job has to share
 * @param runId the same for all attempts at the job
 * @param restartCount how many attempts at the job came before this one
 * @param ulfm whether the ranks that survive a failure run on, and are told of it
 * @param mpiCheck whether Java ranks check that their collectives agree
 * @param measured whether daemons report what each rank has used
 * @param firstProcess with a rank added, the number by which package mpi knows it among all jobs of the cluster
 * @param parent present if another job has spawned this one
 */
public record Launch(
        int job,
        String uniqueId,
        JobSpec spec,
        List<Integer> daemons,
        Duration killGrace,
        Duration stallNotice,
        ProcessLimits limits,
        Map<String, OtherJobs> otherJobs,
        String runId,
        int restartCount,
        int maxRestarts,
        boolean ulfm,
        boolean mpiCheck,
        Optional<Framework> framework,
        boolean measured,
        int firstProcess,
        Optional<Parent> parent)
        implements ClusterOrder {
    /** Stands in {@code daemons} for a host that got no ranks. */
    public static final int UNUSED = -1;

    /**
     * The rank that spawned a job, and what it asked for on behalf of its library.
     *
     * @param familyId the unique id of the job that the user started
     */
    public record Parent(
            JobOutline job, int rank, String familyId, Optional<MpiLibrary> library, Map<String, String> keys) {}

    /** The same for a job and all its descendants. */
    public String familyId() {
        return parent.isPresent() ? parent.get().familyId : uniqueId;
    }

    /** Whether another attempt may follow this one. */
    public boolean restartable() {
        return restartCount < maxRestarts;
    }

    public JobOutline outline() {
        return new JobOutline(job, uniqueId, spec.hosts(), spec.ranks(), spec.programSizes());
    }

    /** The daemons that take part. */
    public Names members() {
        List<Integer> members = new ArrayList<>(daemons);
        members.removeIf(daemon -> daemon == UNUSED);
        return Names.of(members);
    }

    public ProcessSet processes() {
        return ProcessSet.wholeJob(job, spec.ranks().size());
    }

    public int daemonOf(int rank) {
        return daemons.get(spec.ranks().hostOf(rank));
    }

    public String hostOf(int rank) {
        return spec.hosts().get(spec.ranks().hostOf(rank));
    }

    /** Why a fence that has this rank fails, once it has departed. */
    public String departureOf(int rank) {
        return "rank " + rank + " on " + hostOf(rank) + " has left the job";
    }

    /** How much output a daemon may have under way, and the size of a piece of a file. */
    public int window() {
        return Credit.windowFor(daemons.size());
    }
}
