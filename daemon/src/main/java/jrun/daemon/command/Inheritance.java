package jrun.daemon.command;

import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jrun.os.OsText;
import jrun.os.SchedulerVariables;
import jrun.os.VariableNames;
import jrun.protocol.spec.JobSpec;
import jrun.protocol.spec.Program;

/** Which variables a rank inherits, and from whom: the launcher's lie over the daemon's own. */
final class Inheritance {
    /** What describes a host or a login. */
    private static final VariableNames OF_A_HOST = new VariableNames("""
            HOSTNAME HOST HOSTTYPE HOME USER LOGNAME SHELL MAIL _ DISPLAY WAYLAND_DISPLAY XAUTHORITY KRB5CCNAME \
            SSH_CLIENT SSH_CONNECTION SSH_TTY SSH_AUTH_SOCK SSH_AGENT_PID XDG_RUNTIME_DIR XDG_SESSION_* \
            DBUS_SESSION_BUS_ADDRESS SLURMD_* SLURM_NODEID SLURM_PROCID SLURM_LOCALID SLURM_GTIDS SLURM_TASK_PID \
            SLURM_CPUS_ON_NODE SLURM_GPUS_ON_NODE SLURM_SHARDS_ON_NODE SLURM_JOB_GPUS SLURM_TOPOLOGY_ADDR* SLURM_STEP* \
            SLURM_SRUN_COMM_* SLURM_CPU_BIND* SLURM_MEM_BIND* SLURM_PTY_* SLINGSHOT_DEVICES SLINGSHOT_SVC_IDS \
            SLINGSHOT_VNIS PBS_NODENUM PBS_VNODENUM PBS_TASKNUM PBS_MOMPORT LSF_PM_TASKID LSB_BIND_CPU_LIST \
            SGE_BINDING SGE_JOB_SPOOL_DIR K_MPI_JOB_ROLE""");

    private static final VariableNames OF_SLURM = new VariableNames("SLURM_* SRUN_*");

    /** What is as true for a rank as for the daemon, whether the launcher has it or not. */
    private static final VariableNames OF_A_SLURM_NODE = new VariableNames("""
            SLURM_NODEID SLURM_CPUS_ON_NODE SLURM_GPUS_ON_NODE SLURM_SHARDS_ON_NODE SLURM_TOPOLOGY_ADDR* SLURM_CONF \
            SLURM_STEP_ID SLURM_STEPID""");

    /** What ties a process to the job that jrun itself may be running in. */
    private static final VariableNames OF_ANOTHER_JOB = new VariableNames("""
            JRUN_RANK JRUN_SIZE JRUN_LOCAL_* JRUN_SOCKET JRUN_JOB_ID JRUN_SHM_DIR JRUN_LOOPBACK JRUN_POOL \
            JRUN_OVERSUBSCRIBED JRUN_PORTS JRUN_ENCRYPT JRUN_HEARTBEAT_MILLIS JRUN_RESTART_COUNT JRUN_WARDEN \
            JRUN_JOINED JRUN_MPI_* PMI_* HYDI_* MPI_LOCALRANKID MPI_LOCALNRANKS MPIR_CVAR_CH3_INTERFACE_HOSTNAME \
            PMIX_NAMESPACE PMIX_RANK PMIX_ID PMIX_HOSTNAME PMIX_VERSION PMIX_SERVER_* PMIX_SYSTEM_TMPDIR \
            PMIX_SECURITY_MODE PMIX_GDS_MODULE PMIX_PTL_MODULE PMIX_BFROP_BUFFER_TYPE PMIX_DSTORE_* PRTE_LAUNCHED \
            OMPI_COMM_WORLD_* OMPI_WORLD_* OMPI_ARGV OMPI_FILE_LOCATION OMPI_MCA_ess* OMPI_MCA_orte_* OMPI_MCA_pmix \
            OMPI_MCA_mpi_oversubscribe OMPI_MCA_num_procs""");

    private Inheritance() {}

    static Map<String, String> environment(Program program, Map<String, String> ofJob, NodeContext node) {
        Map<String, String> launchers =
                node.environment().containsKey(JobSpec.OWN_ENVIRONMENT_VARIABLE) ? node.environment() : ofJob;
        Map<String, String> environment = new HashMap<>(node.environment());
        if (!node.launcherHost() && environment.containsKey("SLURM_STEP_ID")) {
            leaveDaemonsStep(environment, launchers);
        }
        boolean otherGpus = SchedulerVariables.isScheduled(launchers) && !isBatchNode(launchers, node.environment());
        for (String name : launchers.getOrDefault(JobSpec.UNSET_VARIABLE, "").split("=", -1)) {
            if (!OF_A_HOST.has(name)) {
                environment.remove(name);
            }
        }
        for (Map.Entry<String, String> variable : launchers.entrySet()) {
            String name = variable.getKey();
            if (!node.launcherHost() && staysBehind(name, variable.getValue(), otherGpus)) {
                continue;
            }
            List<String> allowed = program.inherited().orElse(null);
            if (allowed == null || allowed.contains(name)) {
                environment.put(name, variable.getValue());
            } else if (!name.equals("PATH") && !OF_A_HOST.has(name)) {
                // A daemon that was forked, or started by srun, has the launcher's variables as its own.
                environment.remove(name);
            }
        }
        environment.keySet().removeIf(OF_ANOTHER_JOB::has);
        SuppliedVariables.removeFrom(environment);
        environment.remove(JobSpec.UNSET_VARIABLE);
        environment.putAll(program.variables());
        return environment;
    }

    /** The step's variables describe the daemons, one task a node, and would mislead an srun or a library in a rank. */
    private static void leaveDaemonsStep(Map<String, String> environment, Map<String, String> launchers) {
        environment.remove("SLURM_PTY_PORT");
        String gpus = environment.get("SLURM_STEP_GPUS");
        if (gpus != null) {
            // The step has all that the job has.
            environment.put("SLURM_JOB_GPUS", gpus);
        }
        environment
                .keySet()
                .removeIf(name -> OF_SLURM.has(name) && !OF_A_SLURM_NODE.has(name) && !launchers.containsKey(name));
    }

    /** There the launcher has all of the node's GPUs, or those that the user chose among them. */
    private static boolean isBatchNode(Map<String, String> launchers, Map<String, String> daemons) {
        Optional<String> node = SchedulerVariables.batchNode(launchers);
        return node.isPresent() && node.get().equals(daemons.get("SLURMD_NODENAME"));
    }

    private static boolean staysBehind(String name, String value, boolean otherGpus) {
        if (name.equals("TMPDIR")) {
            return value.startsWith("/") && !Files.isDirectory(OsText.path(value));
        }
        // mpi-operator empties these in the launcher's pod alone, to keep the GPUs from it.
        boolean blanked = name.startsWith("NVIDIA_") && value.isEmpty();
        return blanked || OF_A_HOST.has(name) || (otherGpus && SchedulerVariables.OF_GPUS.has(name));
    }
}
