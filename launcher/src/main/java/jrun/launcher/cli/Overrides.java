package jrun.launcher.cli;

import java.util.ArrayList;
import java.util.List;
import jrun.os.SchedulerVariables;
import jrun.protocol.spec.JobSpec;

/**
 * Different options that answer one question, such as which hosts to use. A default gives way to a stronger source that
 * has any of them, and does not combine or clash with it.
 */
final class Overrides {
    private static final List<Option> HOSTS =
            List.of(Option.HOST, Option.HOSTFILE, Option.DEFAULT_HOSTFILE, Option.RANKFILE);
    private static final List<Option> COUNTS =
            List.of(Option.PER_NODE, Option.PER_NODE_OR_COUNT, Option.HYDRA_PER_NODE, Option.RANKFILE);

    private Overrides() {}

    /** What was typed, and from each source in turn, the strongest first, what still applies. */
    static Options merge(Options typed, List<List<Value>> sources, Invocation in) {
        Options merged = typed;
        for (List<Value> source : sources) {
            List<Value> kept = new ArrayList<>(source);
            for (Value value : source) {
                boolean overridden = isOverridden(value, merged);
                List<Value> warning = overridden ? List.of() : unfitHosts(value, typed, in);
                if (overridden || !warning.isEmpty()) {
                    kept.removeIf(other -> other.origin().equals(value.origin()));
                    kept.addAll(warning);
                }
            }
            merged = merged.over(kept);
        }
        return merged;
    }

    /** A list of hosts that was set for all jobs yields to an allocation, and Hydra's to Open MPI's options. */
    private static List<Value> unfitHosts(Value value, Options typed, Invocation in) {
        if (!Option.HOST_LISTS.contains(value.option())) {
            return List.of();
        }
        if (SchedulerVariables.isScheduled(in.environment()) || in.environment().containsKey(JobSpec.UNSET_VARIABLE)) {
            return List.of(value.ignored(
                    "the hosts come from the allocation; to choose among them, use --hostfile or --host"));
        }
        return value.origin().contains("HYDRA_") && HydraSpellings.meanOpenMpi(typed)
                ? List.of(value.ignored("it is Hydra's, and the command line is Open MPI's; use --hostfile or --host"))
                : List.of();
    }

    private static boolean isOverridden(Value value, Options stronger) {
        String keyword = value.keyword();
        return switch (value.option()) {
            case HOST, HOSTFILE -> stronger.hasAny(HOSTS);
            case PER_NODE -> stronger.hasAny(COUNTS) || stronger.has(Option.MAP_BY);
            case MAP_BY -> (keyword.startsWith("ppr") || keyword.startsWith("seq")) && stronger.hasAny(COUNTS);
            case BIND_TO -> !keyword.startsWith("core") && !keyword.startsWith("hwthread") && reservesCpus(stronger);
            default -> false;
        };
    }

    private static boolean reservesCpus(Options options) {
        return options.has(Option.CPUS_PER_RANK)
                || options.last(Option.MAP_BY).map(Value::keyword).orElse("").contains("pe=");
    }
}
