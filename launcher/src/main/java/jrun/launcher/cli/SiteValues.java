package jrun.launcher.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jrun.os.SchedulerVariables;

/**
 * Sites set other launchers' variables and files for all of their users. A choice there that is right for that launcher
 * and that jrun cannot follow is therefore a warning, where the same on a command line is refused.
 */
final class SiteValues {
    private static final List<String> SCHEDULERS = List.of("slurm", "pbs", "lsf", "sge");
    private static final String THROUGH_SRUN =
            "in a Slurm job, daemons start through srun unless --launcher says otherwise";

    private static final String NO_SUCH_LAUNCHER =
            "outside Slurm and Grid Engine, daemons start over ssh or --launch-agent";

    private SiteValues() {}

    static List<Value> tolerate(List<Value> values, Map<String, String> environment) {
        List<Value> tolerated = new ArrayList<>();
        for (Value value : values) {
            tolerated.addAll(
                    switch (value.option()) {
                        case LAUNCHER -> launcher(value, environment);
                        case SCHEDULER -> List.of(scheduler(value));
                        case MAP_BY, BIND_TO ->
                            List.of(value.keyword().startsWith("dist") ? value.ignored("use --rankfile") : value);
                        default -> List.of(value);
                    });
        }
        return tolerated;
    }

    /**
     * Slurm sets its own name in every job, which is no reason to overrule the user's choice of ssh. And ranks that ssh
     * started would lack the job's GPUs and signals.
     */
    private static List<Value> launcher(Value value, Map<String, String> environment) {
        boolean inSlurm = SchedulerVariables.slurmJob(environment).isPresent();
        return switch (value.keyword()) {
            case "ssh", "rsh", "fork" -> List.of(inSlurm ? value.ignored(THROUGH_SRUN) : value);
            case "slurm" -> inSlurm ? List.of() : List.of(value.ignored("there is no Slurm allocation"));
            case "sge" ->
                environment.containsKey("PE_HOSTFILE")
                        ? List.of()
                        : List.of(value.ignored("there is no Grid Engine allocation"));
            default -> List.of(value.ignored(NO_SUCH_LAUNCHER));
        };
    }

    /** Rules out the others, so that there need be no allocation. */
    private static Value scheduler(Value value) {
        String name = value.keyword().replace("tm", "pbs").replace("gridengine", "sge");
        if (name.equals("user") || name.equals("none")) {
            return value;
        }
        List<String> named = value.as(Option.SCHEDULER, name.replace("^", "")).items();
        if (!SCHEDULERS.containsAll(named)) {
            return value.ignored(
                    "jrun reads the allocations of " + String.join(", ", SCHEDULERS) + "; see --scheduler");
        }
        List<String> excluded = new ArrayList<>(SCHEDULERS);
        excluded.removeIf(scheduler -> named.contains(scheduler) != name.startsWith("^"));
        return value.as(Option.SCHEDULER, "^" + String.join(",", excluded));
    }
}
