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
        Optional<String> proof = Optional.empty();
        for (Value value : typed) {
            if (OPEN_MPIS_ALONE.contains(value.spelling()) || isOpenMpisMapping(value)) {
                return Optional.empty();
            }
            if (proof.isEmpty() && HYDRAS_ALONE.contains(value.spelling())) {
                proof = Optional.of("-" + value.spelling());
            }
        }
        return proof;
    }

    private static boolean isOpenMpisMapping(Value value) {
        return value.option() == Option.MAP_BY && !HydraVariables.OBJECTS.contains(value.keyword());
    }
}
