package jrun.launcher.cluster;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jrun.launcher.cli.Settings;
import jrun.launcher.plan.Plan;
import jrun.launcher.text.Folding;
import jrun.os.SchedulerVariables;
import jrun.protocol.Bootstrap.Member;
import jrun.start.BootstrapInput;

/** The srun that starts one daemon on each of the job's hosts, as one step if it can. */
final class SrunCommand {
    /**
     * srun takes these variables as defaults for its own options, where they would describe ranks and not daemons, or
     * an outer step and not this one.
     */
    private static final List<String> MISLEADING_PREFIXES = List.of(
            "SLURM_CPUS_PER_",
            "SRUN_CPUS_PER_",
            "SLURM_TRES_",
            "SLURM_MEM_PER_",
            "SLURM_NTASKS",
            "SLURM_NPROCS",
            "SLURM_GPUS",
            "SLURM_GPU_BIND",
            "SLURM_GRES",
            "SLURM_JOB_GPUS",
            "SLURM_STEP_GPUS",
            "SLURM_STEP_GRES",
            "SLURM_THREADS_PER_CORE",
            "SLURM_CPU_BIND",
            "SLURM_MEM_BIND",
            "SLURM_DISTRIBUTION",
            "SLURM_DIST_PLANESIZE",
            "SLURM_EXACT",
            "SLURM_EXCLUSIVE",
            "SLURM_BCAST",
            "SLURM_HINT",
            "SLURM_STDINMODE",
            "SLURM_STDOUTMODE",
            "SLURM_STDERRMODE",
            "SRUN_INPUT",
            "SRUN_OUTPUT",
            "SRUN_ERROR",
            "SLURM_UNBUFFEREDIO",
            "SLURM_PTY_",
            "SLURM_HOSTFILE",
            "PMIX_",
            "PMI_");

    private final Settings settings;
    private final JobGres gres;
    private final Map<String, Integer> hetGroups;

    SrunCommand(Settings settings, Plan plan, JobGres gres) {
        this.gres = gres;
        this.settings = settings;
        this.hetGroups = plan.hetGroups();
    }

    /** The hosts of each step: those of one component of the job, for which one request for GPUs will do. */
    List<List<Member>> steps(List<Member> members) {
        Map<String, List<Member>> steps = new LinkedHashMap<>();
        for (Member member : members) {
            String kind = hetGroups.getOrDefault(member.host(), 0) + " "
                    + gres.of(member.host()).orElse("");
            steps.computeIfAbsent(kind, first -> new ArrayList<>()).add(member);
        }
        return List.copyOf(steps.values());
    }

    ProcessBuilder forStep(List<Member> members) {
        List<String> hosts = members.stream().map(Member::host).toList();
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
                "--no-kill",
                "--label",
                "--chdir=/"));
        if (!hetGroups.isEmpty()) {
            command.add("--het-group=" + hetGroups.get(hosts.get(0)));
        }
        gres.of(hosts.get(0)).ifPresent(request -> command.add("--gres=" + request));
        List<String> unlike = gres.unlike(hosts.get(0));
        if (!unlike.isEmpty()) {
            // Slurm tests the request against all of the job's nodes, even those that --nodelist leaves out.
            command.add("--exclude=" + Folding.hosts(unlike));
        }
        if (settings.srunArguments().stream().noneMatch(word -> word.startsWith("--mem-per-"))) {
            // All of the job's memory on each node, without taking it from other steps.
            command.add("--mem=0");
        }
        command.addAll(settings.srunArguments());
        command.addAll(BootstrapInput.REMOTE_COMMAND);
        ProcessBuilder builder = new ProcessBuilder(command);
        Map<String, String> environment = builder.environment();
        environment.keySet().removeIf(name -> MISLEADING_PREFIXES.stream().anyMatch(name::startsWith));
        SchedulerVariables.withholdGpus(environment);
        // As a variable, because Slurm before 23.11 would refuse the option.
        environment.put("SLURM_EXTERNAL_LAUNCHER", "1");
        // Without it, srun aborts the whole step when its own connection to one node is reset. It is never dialed.
        environment.put("SLURM_PTY_PORT", "0");
        return builder;
    }
}
