package jrun.launcher.options;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The variables that steer Hydra, in MPICH's spelling and in Intel MPI's. */
final class HydraVariables {
    static final List<String> OBJECTS =
            List.of("hwthread", "core", "l1cache", "l2cache", "l3cache", "numa", "socket", "package");

    /** All of these concern the launcher. Other {@code I_MPI_} variables are for the ranks' library. */
    private static final List<String> PREFIXES =
            Text.words("HYDRA_ MPIEXEC_ I_MPI_HYDRA_ I_MPI_MPIEXEC_ I_MPI_JOB_ I_MPI_PIN I_MPI_PERHOST"
                    + " I_MPI_PORT_RANGE I_MPI_OUTPUT_ I_MPI_GTOOL");

    /** Those that {@link Defaults} reads, that mean nothing here, that Hydra sets, or that are Python's Hydra's. */
    private static final List<String> SILENT = Text.words("""
            MPIEXEC_TIMEOUT MPIEXEC_PORT_RANGE HYDRA_LAUNCHER_EXTRA_ARGS HYDRA_TOPOLIB HYDRA_DEMUX HYDRA_TOPO_DEBUG
            HYDRA_HOSTNAME_PROPAGATION HYDRA_LAUNCHER_AUTOFORK HYDRA_LAUNCHER_SSH_ENABLE_WARNINGS
            HYDRA_USER_PROVIDED_BINDING I_MPI_HYDRA_TOPOLIB I_MPI_HYDRA_DEMUX I_MPI_HYDRA_BOOTSTRAP_AUTOFORK
            I_MPI_HYDRA_PMI_CONNECT I_MPI_HYDRA_PMI_AGGREGATE I_MPI_HYDRA_UUID I_MPI_HYDRA_CLEANUP I_MPI_PIN_INFO
            I_MPI_PIN_MAPPING I_MPI_PIN_UNIT I_MPI_JOB_CONTEXT HYDRA_FULL_ERROR HYDRA_MAIN_MODULE""");

    private HydraVariables() {}

    /** What the variable means to jrun; nothing if it is not Hydra's. */
    static List<Value> meaning(String name, String text, Map<String, String> environment) throws UsageException {
        Value value = new Value(Option.IGNORED, name, List.of(text));
        if (name.endsWith("_PORT_RANGE") || name.endsWith("_PORTRANGE")) {
            return ports(name, value);
        }
        for (String prefix : PREFIXES) {
            if (name.startsWith(prefix) && !SILENT.contains(name)) {
                return SiteValues.tolerate(Aliases.resolve(translate(name.replace("I_MPI_", ""), value)), environment);
            }
        }
        return List.of();
    }

    private static List<Value> ports(String name, Value range) {
        boolean hydras = List.of("MPIEXEC_PORTRANGE", "I_MPI_PORT_RANGE", "I_MPI_HYDRA_PORT_RANGE")
                        .contains(name)
                || name.matches("(MPICH|MPIR_CVAR|MPIR_PARAM)_(CH3_PORT_RANGE|PORT_?RANGE)");
        return hydras && !range.keyword().matches("0(:0)?")
                ? List.of(range.as(Option.OOB_PORTS, range.text()))
                : List.of();
    }

    private static List<Value> translate(String name, Value value) {
        Option same = sameAs(name);
        if (same != null) {
            return List.of(value.as(same, value.text()));
        }
        return switch (name) {
            case "HYDRA_DEBUG" -> value.isOff() ? List.of() : List.of(value.as(Option.TRACE, "launch"));
            case "HYDRA_ENV" ->
                value.keyword().equals("none") ? List.of(value.as(Option.GLOBAL_ENV_LIST, "")) : List.of();
            case "HYDRA_BINDING" -> List.of(binding(value));
            case "HYDRA_MAPPING" ->
                List.of(
                        OBJECTS.contains(value.keyword())
                                ? value.as(Option.MAP_BY, value.text())
                                : value.ignored("use --map-by"));
            case "JOB_TIMEOUT", "MPIEXEC_TIMEOUT" -> limit(value, Option.TIMEOUT);
            case "JOB_STARTUP_TIMEOUT" -> limit(value, Option.CALLBACK_TIMEOUT);
            case "PIN" -> value.isOff() ? List.of() : List.of(value.ignored(advice(name)));
            default -> List.of(value.ignored(advice(name)));
        };
    }

    private static @Nullable Option sameAs(String name) {
        return switch (name) {
            case "HYDRA_HOST_FILE" -> Option.HYDRA_HOSTFILE;
            case "HYDRA_HOSTS_GROUP" -> Option.HYDRA_HOSTS;
            case "HYDRA_LAUNCHER", "HYDRA_BOOTSTRAP" -> Option.LAUNCHER;
            case "HYDRA_LAUNCHER_EXEC", "HYDRA_BOOTSTRAP_EXEC" -> Option.LAUNCH_AGENT;
            case "HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS" -> Option.AGENT_ARGUMENTS;
            case "HYDRA_RMK" -> Option.SCHEDULER;
            case "HYDRA_IFACE" -> Option.INTERFACE;

            default -> null;
        };
    }

    /** Hydra wraps round when the cores run out. */
    private static Value binding(Value value) {
        if (value.keyword().equals("none")) {
            return value.as(Option.BIND_TO, "none");
        }
        return OBJECTS.contains(value.keyword().split(":", 2)[0])
                ? value.as(Option.BIND_TO, value.keyword() + ":overload-allowed")
                : value.ignored("use --bind-to, or --rankfile");
    }

    /** To Hydra and Open MPI, a time that is not positive is as good as none. */
    static List<Value> limit(Value seconds, Option option) {
        return seconds.isOff() || seconds.keyword().startsWith("-")
                ? List.of()
                : List.of(seconds.as(option, seconds.text()));
    }

    private static String advice(String name) {
        if (name.startsWith("PIN")) {
            return "Intel's launcher does the pinning, and jrun's is --bind-to, or --map-by slot:PE=N for"
                    + " N cores a rank";
        } else if (name.startsWith("MPIEXEC_PREFIX") || name.startsWith("OUTPUT_")) {
            return "use -prepend-pattern to label output, and -outfile-pattern to put it in files";
        } else if (name.contains("SIGNAL")) {
            return "jrun ends ranks with TERM and then KILL; see --kill-grace";
        }
        return switch (name) {
            case "PERHOST" -> "use -ppn";
            case "JOB_RESPECT_PROCESS_PLACEMENT" -> "-ppn and -hosts always beat the scheduler's counts";
            case "HYDRA_MEMBIND" -> "start the program through numactl";
            case "HYDRA_CONFIG_FILE" -> "use -configfile, or jrun.properties for settings";
            case "HYDRA_BRANCH_COUNT" -> "use --radix";
            case "HYDRA_LAUNCHER_SSH_LIMIT", "HYDRA_LAUNCHER_SSH_LIMIT_TIME" -> "use --concurrent-logins";
            case "HYDRA_USE_LOCALHOST" -> "use --oob-advertise";
            default -> McaParameters.NO_COUNTERPART;
        };
    }
}
