package jrun.os;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What launcher and daemons both read from the variables of a scheduler's job. */
public final class SchedulerVariables {
    /** Under a scheduler, these name the GPUs that one node has for the job. Elsewhere they are the user's choice. */
    public static final VariableNames OF_GPUS = new VariableNames("""
            CUDA_VISIBLE_DEVICES* NVIDIA_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES HIP_VISIBLE_DEVICES GPU_DEVICE_ORDINAL \
            ZE_AFFINITY_MASK HABANA_VISIBLE_DEVICES SGE_HGR_*""");

    private static final List<String> OF_A_SCHEDULER = List.of(
            "SLURM_JOB_ID",
            "SLURM_JOBID",
            "PBS_JOBID",
            "PBS_NODEFILE",
            "LSB_JOBID",
            "LSB_MCPU_HOSTS",
            "LSB_HOSTS",
            "LSB_DJOB_HOSTFILE",
            "PE_HOSTFILE",
            "FLUX_JOB_ID",
            "OAR_JOB_ID",
            "COBALT_JOBID",
            "_CONDOR_SLOT");

    private SchedulerVariables() {}

    public static boolean isScheduled(Map<String, String> environment) {
        return !Collections.disjoint(environment.keySet(), OF_A_SCHEDULER);
    }

    public static Optional<String> slurmJob(Map<String, String> environment) {
        return Optional.ofNullable(environment.getOrDefault("SLURM_JOB_ID", environment.get("SLURM_JOBID")));
    }

    /** Slurm's name for this node, unless the process is confined to a step. Special steps have ids of ten digits. */
    public static Optional<String> batchNode(Map<String, String> environment) {
        int digits = environment.getOrDefault("SLURM_STEP_ID", "").length();
        return digits == 0 || digits > 9 ? Optional.ofNullable(environment.get("SLURMD_NODENAME")) : Optional.empty();
    }

    /** For the environment of what starts daemons, which may pass it on: takes out this node's GPUs. */
    public static void withholdGpus(Map<String, String> environment) {
        if (isScheduled(environment)) {
            environment.keySet().removeIf(OF_GPUS::has);
        }
    }
}
