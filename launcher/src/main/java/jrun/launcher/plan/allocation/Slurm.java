package jrun.launcher.plan.allocation;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import jrun.launcher.cli.UsageException;
import jrun.launcher.text.Text;

/** Reads a Slurm job's hosts and slots from its variables. */
final class Slurm {
    private final Map<String, String> environment;

    Slurm(Map<String, String> environment) {
        this.environment = environment;
    }

    /**
     * Whether jrun runs in a step, as under {@code srun --pty bash}. A step may hold a part of its node's CPUs, and
     * the task counts are its own. The ids of Slurm's special steps, which span the job, do not fit an int.
     */
    boolean inStep() {
        return Text.number(value(firstSet("SLURM_STEP_ID", "SLURM_STEPID").orElse(""))) >= 0;
    }

    Grant grant(String jobId) throws UsageException {
        String source = "Slurm job " + jobId;
        String size = firstSet("SLURM_HET_SIZE", "SLURM_PACK_SIZE").orElse("");
        int components = Text.number(value(size));
        if (components <= 1) {
            return new Grant(Offer.Kind.SCHEDULER, source, component(""), List.of());
        }
        List<Entry> entries = new ArrayList<>();
        List<Integer> groups = new ArrayList<>();
        for (int group = 0; group < components; group++) {
            List<Entry> component = component((size.contains("HET") ? "_HET_GROUP_" : "_PACK_GROUP_") + group);
            entries.addAll(component);
            groups.addAll(Collections.nCopies(component.size(), group));
        }
        return new Grant(Offer.Kind.SCHEDULER, source, entries, groups);
    }

    private List<Entry> component(String suffix) throws UsageException {
        String list = firstSet("SLURM_JOB_NODELIST" + suffix, "SLURM_NODELIST" + suffix)
                .orElse("");
        List<String> hosts = list.isEmpty() ? List.of() : read(list, HostList::expand);
        if (hosts.isEmpty()) {
            throw new UsageException("the environment has a Slurm job id, but SLURM_JOB_NODELIST" + suffix
                    + " names no host. Run jrun under salloc or sbatch; to do without Slurm, add --scheduler none");
        }
        List<Integer> slots = slots(suffix, list, hosts.size());
        List<Entry> entries = new ArrayList<>();
        for (int i = 0; i < hosts.size(); i++) {
            String host = hosts.get(i);
            entries.add(
                    slots.isEmpty()
                            ? Entry.of(host, Entry.Slots.CORES, list)
                            : Entry.counted(host, slots.get(i), list));
        }
        return entries;
    }

    /** Empty if Slurm does not say. */
    private List<Integer> slots(String suffix, String list, int hosts) throws UsageException {
        String tasksVariable = "SLURM_TASKS_PER_NODE" + suffix;
        String cpusVariable = "SLURM_JOB_CPUS_PER_NODE" + suffix;
        List<Integer> tasks = counts(tasksVariable);
        // A step with a task or none on each host is a shell, and says nothing about what the job should run.
        boolean shell = inStep() && (tasks.size() != hosts || Collections.max(tasks) <= 1);
        if (!tasks.isEmpty() && !shell) {
            return onePerHost(tasks, tasksVariable, list, hosts);
        }
        int cpusPerTask = Math.max(1, Text.number(value("SLURM_CPUS_PER_TASK" + suffix)));
        List<Integer> slots = counts(cpusVariable).stream()
                .map(cpus -> Math.max(1, cpus / cpusPerTask))
                .toList();
        return slots.isEmpty() ? slots : onePerHost(slots, cpusVariable, list, hosts);
    }

    private List<Integer> onePerHost(List<Integer> counts, String variable, String list, int hosts)
            throws UsageException {
        if (counts.size() != hosts) {
            throw new UsageException(variable + " " + Text.quote(value(variable)) + " describes "
                    + Text.count(counts.size(), "host") + ", but " + list + " " + Text.quote(value(list)) + " has "
                    + hosts);
        }
        return counts;
    }

    private List<Integer> counts(String variable) throws UsageException {
        return value(variable).isEmpty() ? List.of() : read(variable, HostList::counts);
    }

    private <T> T read(String variable, Function<String, T> parser) throws UsageException {
        try {
            return parser.apply(value(variable));
        } catch (IllegalArgumentException e) {
            throw new UsageException(variable + " " + Text.quote(value(variable)) + ": " + e.getMessage());
        }
    }

    private String value(String variable) {
        return environment.getOrDefault(variable, "").strip();
    }

    private Optional<String> firstSet(String name, String oldName) {
        return Stream.of(name, oldName)
                .filter(variable -> !value(variable).isEmpty())
                .findFirst();
    }
}
