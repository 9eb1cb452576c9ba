package jrun.launcher.options;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Different options that answer one question, such as which hosts to use. A default gives way to a stronger source that
 * has any of them, and does not combine or clash with it.
 */
final class Rivals {
    private static final List<Option> HOSTS =
            List.of(Option.HOST, Option.HOSTFILE, Option.DEFAULT_HOSTFILE, Option.RANKFILE);
    private static final List<Option> COUNTS =
            List.of(Option.PER_NODE, Option.PER_NODE_OR_COUNT, Option.HYDRA_PER_NODE, Option.RANKFILE);

    private Rivals() {}

    static List<Value> withoutOverridden(List<Value> source, Options stronger) {
        Set<String> overridden = new HashSet<>();
        for (Value value : source) {
            if (isOverridden(value, stronger)) {
                overridden.add(value.origin());
            }
        }
        List<Value> kept = new ArrayList<>(source);
        kept.removeIf(value -> overridden.contains(value.origin()));
        return kept;
    }

    private static boolean isOverridden(Value value, Options stronger) {
        return switch (value.option()) {
            case HOST, HOSTFILE -> hasAny(stronger, HOSTS);
            case PER_NODE -> hasAny(stronger, COUNTS) || stronger.has(Option.MAP_BY);
            case MAP_BY ->
                (value.keyword().startsWith("ppr") || value.keyword().startsWith("seq")) && hasAny(stronger, COUNTS);
            case BIND_TO -> !isCpu(value.keyword()) && reservesCpus(stronger);
            default -> false;
        };
    }

    private static boolean isCpu(String object) {
        return object.startsWith("core") || object.startsWith("hwthread");
    }

    private static boolean reservesCpus(Options options) {
        Optional<Value> mapBy = options.last(Option.MAP_BY);
        return options.has(Option.CPUS_PER_RANK)
                || (mapBy.isPresent() && mapBy.get().keyword().contains("pe="));
    }

    private static boolean hasAny(Options options, List<Option> any) {
        for (Option option : any) {
            if (options.has(option)) {
                return true;
            }
        }
        return false;
    }
}
