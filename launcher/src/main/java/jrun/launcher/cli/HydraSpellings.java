package jrun.launcher.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jrun.launcher.text.Text;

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
    static Optional<String> proofIn(Options typed) {
        List<Value> hydras = new ArrayList<>(typed.values());
        hydras.removeIf(value -> !HYDRAS_ALONE.contains(value.spelling()));
        return hydras.isEmpty() || hasOpenMpis(typed)
                ? Optional.empty()
                : Optional.of("-" + hydras.get(0).spelling());
    }

    /** Whether the line brings Hydra's rules, or could only be Hydra's. */
    static boolean meanHydra(Options typed) {
        return proofIn(typed).isPresent() || typed.has(Option.HYDRA_RULES);
    }

    /** Hydra has {@code -N} too, but means something else by it. */
    static boolean meanOpenMpi(Options typed) {
        return !meanHydra(typed) && (hasOpenMpis(typed) || typed.has(Option.PER_NODE_OR_COUNT));
    }

    private static boolean hasOpenMpis(Options typed) {
        return typed.values().stream()
                .anyMatch(value -> OPEN_MPIS_ALONE.contains(value.spelling())
                        || (value.option() == Option.MAP_BY && !HydraVariables.OBJECTS.contains(value.keyword())));
    }
}
