package jrun.daemon.command;

import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jrun.daemon.os.OsText;
import jrun.daemon.spec.JobSpec;
import jrun.daemon.spec.Program;

/** Which variables a rank inherits, and from whom: the launcher's lie over the daemon's own. */
final class Inheritance {
    /** What describes a host or a login. A name that ends in {@code *} is a prefix. */
    private static final Names OF_A_HOST = new Names("""
            HOSTNAME HOST HOSTTYPE HOME USER LOGNAME SHELL MAIL _ DISPLAY WAYLAND_DISPLAY XAUTHORITY KRB5CCNAME \
            SSH_CLIENT SSH_CONNECTION SSH_TTY SSH_AUTH_SOCK SSH_AGENT_PID XDG_RUNTIME_DIR XDG_SESSION_* \
            DBUS_SESSION_BUS_ADDRESS SLURMD_* SLURM_NODEID SLURM_PROCID SLURM_LOCALID SLURM_GTIDS SLURM_TASK_PID \
            SLURM_CPUS_ON_NODE SLURM_GPUS_ON_NODE SLURM_JOB_GPUS SLURM_TOPOLOGY_ADDR* SLURM_STEP* SLURM_SRUN_COMM_* \
            SLURM_CPU_BIND* SLURM_MEM_BIND* SLURM_PTY_* PBS_NODENUM PBS_VNODENUM PBS_TASKNUM PBS_MOMPORT \
            LSF_PM_TASKID LSB_BIND_CPU_LIST SGE_BINDING""");

    /** What Slurm sets for each node of a step. Elsewhere these are the user's choice. */
    private static final Names OF_A_SLURM_NODE =
            new Names("CUDA_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES GPU_DEVICE_ORDINAL ZE_AFFINITY_MASK");

    /** What ties a process to the job that jrun itself may be running in. */
    private static final Names OF_ANOTHER_JOB = new Names("""
            JRUN_RANK JRUN_SIZE JRUN_LOCAL_* JRUN_SOCKET JRUN_JOB_ID JRUN_SHM_DIR JRUN_LOOPBACK JRUN_POOL \
            JRUN_OVERSUBSCRIBED \
            PMI_* HYDI_* MPI_LOCALRANKID MPI_LOCALNRANKS MPIR_CVAR_CH3_INTERFACE_HOSTNAME \
            PMIX_NAMESPACE PMIX_RANK PMIX_ID PMIX_HOSTNAME PMIX_VERSION PMIX_SERVER_* PMIX_SYSTEM_TMPDIR \
            PMIX_SECURITY_MODE PMIX_GDS_MODULE PMIX_PTL_MODULE PMIX_BFROP_BUFFER_TYPE PMIX_DSTORE_* PRTE_LAUNCHED \
            OMPI_COMM_WORLD_* OMPI_WORLD_* OMPI_ARGV OMPI_FILE_LOCATION OMPI_MCA_ess* OMPI_MCA_orte_* OMPI_MCA_pmix \
            OMPI_MCA_mpi_oversubscribe OMPI_MCA_num_procs""");

    private Inheritance() {}

    private static final class Names {
        private final String[] patterns;

        Names(String patterns) {
            this.patterns = patterns.split(" ", -1);
        }

        boolean has(String name) {
            for (String pattern : patterns) {
                int last = pattern.length() - 1;
                if (pattern.charAt(last) == '*' ? name.regionMatches(0, pattern, 0, last) : name.equals(pattern)) {
                    return true;
                }
            }
            return false;
        }
    }

    static Map<String, String> environment(Program program, Map<String, String> launchers, NodeContext node) {
        Map<String, String> environment = new HashMap<>(node.environment());
        for (String name : launchers.getOrDefault(JobSpec.UNSET_VARIABLE, "").split("=", -1)) {
            if (!OF_A_HOST.has(name)) {
                environment.remove(name);
            }
        }
        for (Map.Entry<String, String> variable : launchers.entrySet()) {
            String name = variable.getKey();
            if (!node.launcherHost() && staysBehind(name, variable.getValue(), node)) {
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
        environment.remove(JobSpec.UNSET_VARIABLE);
        environment.putAll(program.variables());
        return environment;
    }

    private static boolean staysBehind(String name, String value, NodeContext node) {
        if (name.equals("TMPDIR")) {
            return value.startsWith("/") && !Files.isDirectory(OsText.path(value));
        }
        return OF_A_HOST.has(name)
                || (OF_A_SLURM_NODE.has(name) && node.environment().containsKey("SLURM_STEP_ID"));
    }
}
