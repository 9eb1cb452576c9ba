package jrun.launcher.options;

import java.util.List;
import java.util.Optional;

/** Tells a command line that can only have been written for Hydra. */
final class HydraSpellings {
    private static final List<String> HYDRAS_ALONE = Text.words("""
            configfile genv env genvlist envlist genvnone envnone genvall envall l prepend-rank prepend-pattern
            outfile-pattern errfile-pattern bootstrap bootstrap-exec bootstrap-exec-args launcher-exec r rsh rmk iface
            binding disable-auto-cleanup print-rank-map""");

    private static final List<String> OPEN_MPIS_ALONE = Text.words("""
            H c x gx app mca gmca omca gomca prtemca gprtemca pmixmca gpmixmca oversubscribe nooversubscribe npernode
            pernode npersocket ppr byslot bynode bycore bysocket loadbalance rank-by rankfile rf cpus-per-proc
            cpus-per-rank default-hostfile""");

    private HydraSpellings() {}

    /** The first option that only Hydra has, unless there is one too that only Open MPI has. */
    static Optional<String> proofIn(List<Value> typed) {
        for (Value value : typed) {
            if (HYDRAS_ALONE.contains(value.spelling()) && !hasOpenMpis(typed)) {
                return Optional.of("-" + value.spelling());
            }
        }
        return Optional.empty();
    }

    /** Whether the line brings Hydra's rules, or could only be Hydra's. */
    static boolean meanHydra(List<Value> typed) {
        return proofIn(typed).isPresent() || new Options(List.of(typed)).has(Option.HYDRA_RULES);
    }

    /** Hydra has {@code -N} too, but means something else by it. */
    static boolean meanOpenMpi(List<Value> typed) {
        return !meanHydra(typed) && (hasOpenMpis(typed) || new Options(List.of(typed)).has(Option.PER_NODE_OR_COUNT));
    }

    private static boolean hasOpenMpis(List<Value> typed) {
        for (Value value : typed) {
            if (OPEN_MPIS_ALONE.contains(value.spelling()) || isOpenMpisMapping(value)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isOpenMpisMapping(Value value) {
        return value.option() == Option.MAP_BY && !HydraVariables.OBJECTS.contains(value.keyword());
    }
}
