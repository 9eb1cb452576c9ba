package jrun.protocol;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jrun.os.ProcessLimits;
import jrun.protocol.spec.Framework;
import jrun.protocol.spec.SharedSpec;
import jrun.rml.Credit;
import jrun.rml.Names;

/**
 * Start your ranks of a job. All its daemons get the same, each after its own {@link ClusterOrder.Share}.
 *
 * @param job its number in the cluster
 * @param uniqueId tells this job's processes and files from those of any other job anywhere
 * @param daemons those that take part, as {@link Names#bounds}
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
        SharedSpec spec,
        List<Integer> daemons,
        Duration killGrace,
        Duration stallNotice,
        ProcessLimits limits,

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

    public Names members() {
        return Names.ofBounds(daemons);
    }

    public ProcessSet processes() {
        return ProcessSet.wholeJob(job, spec.size());
    }

    /** How much output a daemon may have under way. */
    public int window() {
        return Credit.windowFor(members().size());
    }
}
