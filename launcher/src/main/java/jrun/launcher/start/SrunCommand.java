package jrun.launcher.start;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jrun.daemon.boot.Bootstrap.Recruit;
import jrun.launcher.options.Settings;
import jrun.launcher.placement.Plan;
import jrun.launcher.report.Folding;

/** The srun that starts one daemon on each of the allocation's other hosts, as one step. */
final class SrunCommand {
    /**
     * srun takes these variables as defaults for its own options, where they would describe ranks and not daemons, or
     * an outer step and not this one.
     */
    private static final List<String> MISLEADING_PREFIXES = List.of(
            "SLURM_CPUS_PER_",
            "SRUN_CPUS_PER_",
            "SLURM_TRES_PER_TASK",
            "SLURM_NTASKS",
            "SLURM_NPROCS",
            "SLURM_GPUS_PER_TASK",
            "SLURM_THREADS_PER_CORE",
            "SLURM_CPU_BIND",
            "SLURM_MEM_BIND",
            "SLURM_DISTRIBUTION",
            "SLURM_DIST_PLANESIZE",
            "SLURM_EXACT",
            "SLURM_HINT",
            "SLURM_STDINMODE",
            "SLURM_STDOUTMODE",
            "SLURM_STDERRMODE",
            "SLURM_UNBUFFEREDIO",
            "SLURM_PTY_",
            "SLURM_HOSTFILE",
            "PMIX_",
            "PMI_");

    private final Settings settings;
    private final Map<String, Integer> hetGroups = new LinkedHashMap<>();

    SrunCommand(Settings settings, Plan plan) {
        this.settings = settings;
        for (int host = 0; host < plan.hetGroups().size(); host++) {
            hetGroups.put(plan.hosts().get(host).name(), plan.hetGroups().get(host));
        }
    }

    /** The hosts of each step. There is one step, or in a heterogeneous job, one per component. */
    List<List<Recruit>> steps(List<Recruit> recruits) {
        Map<Integer, List<Recruit>> steps = new TreeMap<>();
        for (Recruit recruit : recruits) {
            steps.computeIfAbsent(hetGroups.getOrDefault(recruit.host(), 0), group -> new ArrayList<>())
                    .add(recruit);
        }
        return List.copyOf(steps.values());
    }

    ProcessBuilder forStep(List<Recruit> recruits) {
        List<String> hosts = new ArrayList<>();
        recruits.forEach(recruit -> hosts.add(recruit.host()));
        List<String> command = new ArrayList<>(List.of(
                "srun",
                "--job-name=jrun",
                "--nodes=" + hosts.size(),
                "--ntasks=" + hosts.size(),
                "--ntasks-per-node=1",
                "--nodelist=" + Folding.hosts(hosts),
                // The daemon's ranks may use all that the job has on the node, even from inside another step.
                "--overlap",
                "--whole",
                "--cpu-bind=none",
                "--mpi=none",
                "--export=ALL",
                // The launcher notices a lost daemon, and the others then end their ranks in good order.
                "--kill-on-bad-exit=0",
                "--wait=0",
                "--label",
                "--chdir=/"));
        if (!hetGroups.isEmpty()) {
            command.add("--het-group=" + hetGroups.get(hosts.get(0)));
        }
        command.addAll(settings.srunArguments());
        command.addAll(Briefing.REMOTE_COMMAND);
        ProcessBuilder builder = new ProcessBuilder(command);
        Map<String, String> environment = builder.environment();
        environment.keySet().removeIf(SrunCommand::misleads);
        if (environment.containsKey("SLURM_MEM_PER_NODE")) {
            // srun refuses to have two of them, as it does when the job was submitted from inside another.
            environment.keySet().removeAll(List.of("SLURM_MEM_PER_CPU", "SLURM_MEM_PER_GPU"));
        }
        // As a variable, because Slurm before 23.11 would refuse the option.
        environment.put("SLURM_EXTERNAL_LAUNCHER", "1");
        return builder;
    }

    private static boolean misleads(String variable) {
        for (String prefix : MISLEADING_PREFIXES) {
            if (variable.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }
}
