package jrun.launcher.cli;

import java.util.List;
import java.util.Map;
import jrun.launcher.text.Text;

/** The variables that steer Hydra, in MPICH's spelling and in Intel MPI's. */
final class HydraVariables {
    static final List<String> OBJECTS =
            List.of("hwthread", "core", "l1cache", "l2cache", "l3cache", "numa", "socket", "package");

    /** All of these concern the launcher. Other {@code I_MPI_} variables are for the ranks' library. */
    private static final List<String> PREFIXES =
            Text.words("HYDRA_ MPIEXEC_ I_MPI_HYDRA_ I_MPI_MPIEXEC_ I_MPI_JOB_ I_MPI_PIN I_MPI_PERHOST"
                    + " I_MPI_PORT_RANGE I_MPI_OUTPUT_ I_MPI_GTOOL");

    /** Those that mean nothing here, that Hydra sets, or that are Python's Hydra's. */
    private static final List<String> SILENT = Text.words("""
            HYDRA_TOPOLIB HYDRA_DEMUX HYDRA_TOPO_DEBUG HYDRA_HOSTNAME_PROPAGATION HYDRA_LAUNCHER_AUTOFORK
            HYDRA_LAUNCHER_SSH_ENABLE_WARNINGS HYDRA_USER_PROVIDED_BINDING I_MPI_HYDRA_TOPOLIB I_MPI_HYDRA_DEMUX
            I_MPI_HYDRA_BOOTSTRAP_AUTOFORK I_MPI_HYDRA_PMI_CONNECT I_MPI_HYDRA_PMI_AGGREGATE I_MPI_HYDRA_UUID
            I_MPI_HYDRA_CLEANUP I_MPI_PIN_INFO I_MPI_PIN_MAPPING I_MPI_PIN_UNIT I_MPI_JOB_CONTEXT HYDRA_FULL_ERROR
            HYDRA_MAIN_MODULE""");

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
        boolean hydras = name.matches("MPIEXEC_PORTRANGE|I_MPI_(HYDRA_)?PORT_RANGE"
                + "|(MPICH|MPIR_CVAR|MPIR_PARAM)_(CH3_PORT_RANGE|PORT_?RANGE)");
        return hydras && !range.keyword().matches("0(:0)?") ? range.means(Option.OOB_PORTS) : List.of();
    }

    private static List<Value> translate(String name, Value value) {
        return switch (name) {
            case "HYDRA_HOST_FILE" -> value.means(Option.HYDRA_HOSTFILE);
            case "HYDRA_HOSTS_GROUP" -> value.means(Option.HYDRA_HOSTS);
            case "HYDRA_LAUNCHER", "HYDRA_BOOTSTRAP" -> value.means(Option.LAUNCHER);
            case "HYDRA_LAUNCHER_EXEC", "HYDRA_BOOTSTRAP_EXEC" -> value.means(Option.LAUNCH_AGENT);
            case "HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS", "HYDRA_LAUNCH_EXTRA_ARGS" -> value.means(Option.AGENT_ARGUMENTS);
            case "HYDRA_RMK" -> value.means(Option.SCHEDULER);
            case "HYDRA_IFACE" -> value.means(Option.INTERFACE);
            case "HYDRA_DEBUG" -> value.isOff() ? List.of() : List.of(value.as(Option.TRACE, "launch"));
            case "HYDRA_ENV" ->
                value.keyword().equals("none") ? List.of(value.as(Option.GLOBAL_ENV_LIST, "")) : List.of();
            case "HYDRA_BINDING" -> List.of(binding(value));
            case "HYDRA_MAPPING" ->
                OBJECTS.contains(value.keyword()) ? value.means(Option.MAP_BY) : List.of(value.ignored("use --map-by"));
            case "JOB_TIMEOUT", "MPIEXEC_TIMEOUT" -> limit(value, Option.TIMEOUT);
            case "JOB_STARTUP_TIMEOUT" -> limit(value, Option.CALLBACK_TIMEOUT);
            case "PIN" -> value.isOff() ? List.of() : List.of(value.ignored(advice(name)));
            default -> List.of(value.ignored(advice(name)));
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
        return seconds.isOff() || seconds.keyword().startsWith("-") ? List.of() : seconds.means(option);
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
