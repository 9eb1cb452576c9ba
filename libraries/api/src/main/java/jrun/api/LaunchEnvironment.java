package jrun.api;

import java.util.List;
import java.util.Map;

/** Tells from a process's variables who started it, so that N tasks never run as N silent copies of one rank. */
final class LaunchEnvironment {
    private record Launcher(String name, String sizeVariable, String rankVariable) {}

    /** jrun sets these for existing scripts, so in one of its ranks they must agree with its own. */
    private static final List<Launcher> IMITATED = List.of(
            new Launcher("Open MPI's mpirun", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"),
            new Launcher("an MPI launcher", "PMI_SIZE", "PMI_RANK"));

    /** A batch script inherits SLURM_NTASKS, so only the size of the step shows a bare srun. */
    private static final List<Launcher> OTHERS = List.of(
            new Launcher("srun", "SLURM_STEP_NUM_TASKS", "SLURM_PROCID"),
            new Launcher("MVAPICH's mpirun", "MV2_COMM_WORLD_SIZE", "MV2_COMM_WORLD_RANK"),
            new Launcher("Flux", "FLUX_JOB_SIZE", "FLUX_TASK_RANK"));

    private final Map<String, String> variables;

    LaunchEnvironment(Map<String, String> variables) {
        this.variables = variables;
    }

    /** For a process with no daemon: refuses to be one of several. */
    void requireAlone() {
        if (number("JRUN_SIZE") > 1) {
            throw new JobException("this process is one of " + number("JRUN_SIZE") + " ranks of a jrun job, but"
                    + " JRUN_SOCKET is not set. A wrapper script must pass on the JRUN_ variables");
        }
        refuseAnyOf(OTHERS);
        refuseAnyOf(IMITATED);
    }

    /** For a process with a daemon: returns its rank, unless another launcher stands between jrun and it. */
    int requireJrunRank() {
        int rank = number("JRUN_RANK");
        if (rank < 0) {
            throw new JobException("JRUN_SOCKET is set, but JRUN_RANK is not a rank's number."
                    + " A wrapper script must pass on the JRUN_ variables");
        }
        for (Launcher launcher : IMITATED) {
            int size = number(launcher.sizeVariable());
            if (size > 1 && (size != number("JRUN_SIZE") || number(launcher.rankVariable()) != rank)) {
                throw refusal(launcher, " inside rank " + rank + " of a jrun job");
            }
        }
        return rank;
    }

    private void refuseAnyOf(List<Launcher> launchers) {
        for (Launcher launcher : launchers) {
            if (number(launcher.sizeVariable()) > 1) {
                throw refusal(launcher, "");
            }
        }
    }

    private JobException refusal(Launcher launcher, String where) {
        int size = number(launcher.sizeVariable());
        return new JobException("this process was started as one of " + size + " tasks by " + launcher.name() + where
                + " (" + launcher.sizeVariable() + "=" + size + "), and cannot find the others."
                + " Use jrun in its place: jrun -np " + size + " app.jar");
    }

    /** Returns -1 for a variable that is unset or no number. */
    private int number(String variable) {
        String value = variables.get(variable);
        try {
            return value == null ? -1 : Integer.parseInt(value);
        } catch (NumberFormatException e) {
            return -1;
        }
    }
}
