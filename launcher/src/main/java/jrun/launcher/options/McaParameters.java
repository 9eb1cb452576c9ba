package jrun.launcher.options;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Open MPI's parameters: those of its launcher become jrun's options, and the rest are for the ranks' library. */
final class McaParameters {
    private McaParameters() {}

    /** The meaning of {@code --mca NAME VALUE}. */
    static List<Value> meaning(Value pair, String variablePrefix) throws UsageException {
        String name = pair.text();
        Value value = new Value(
                pair.option(), pair.origin() + " " + name, pair.words().subList(1, 2));
        if (commonName(name).equals("launch_agent")) {
            throw new UsageException(value.origin() + " is not supported: jrun starts its own daemons; see --java");
        }
        Optional<List<Value>> own = forLauncher(name, value);
        return own.isPresent() ? own.get() : List.of(pair.as(Option.GLOBAL_ENV, variablePrefix + name, value.text()));
    }

    /** What the parameter means to jrun, which may be nothing; empty if it is not the launcher's. */
    static Optional<List<Value>> forLauncher(String fullName, Value value) throws UsageException {
        String name = commonName(fullName);
        Option same = sameAs(name);
        if (same != null) {
            return Optional.of(List.of(value.as(same, value.text())));
        }
        return Optional.ofNullable(
                switch (name) {
                    case "oob_base_verbose" -> trace(value, "oob");
                    case "rml_base_verbose", "routed_base_verbose" -> trace(value, "rml");
                    case "plm_base_verbose", "ras_base_verbose", "rmaps_base_verbose", "odls_base_verbose" ->
                        trace(value, "launch");
                    case "debug_daemons" -> trace(value, "launch");
                    case "plm_rsh_agent", "rsh_agent" -> List.of(value.as(Option.LAUNCH_AGENT, firstAgent(value)));
                    case "plm" -> startMethod(value);
                    case "mca_base_env_list" -> exports(value);
                    case "abort_on_non_zero_status" ->
                        List.of(Aliases.negated(value.as(Option.KEEP_GOING, value.text())));
                    case "rmaps_base_no_oversubscribe" ->
                        value.isOn() ? List.of(value.as(Option.OVERSUBSCRIBE, "false")) : List.of();
                    case "oob_tcp_keepalive_time",
                            "oob_tcp_keepalive_intvl",
                            "oob_tcp_keepalive_probes",
                            "plm_rsh_no_tree_spawn",
                            "keep_fqdn_hostnames",
                            "tmpdir_base" -> List.of();
                    default -> null;
                });
    }

    /** Open MPI 4 and 5 name the same parameters differently. */
    private static String commonName(String name) {
        boolean prefixed = name.startsWith("orte_") || name.startsWith("prte_");
        return name.substring(prefixed ? "orte_".length() : 0).replace("plm_ssh_", "plm_rsh_");
    }

    private static @Nullable Option sameAs(String name) {
        return switch (name) {
            case "oob_tcp_if_include", "if_include" -> Option.OOB_INCLUDE;
            case "oob_tcp_if_exclude", "if_exclude" -> Option.OOB_EXCLUDE;
            case "oob_tcp_dynamic_ipv4_ports",
                    "oob_tcp_dynamic_ipv6_ports",
                    "oob_tcp_static_ipv4_ports",
                    "oob_tcp_static_ipv6_ports" -> Option.OOB_PORTS;
            case "plm_rsh_args" -> Option.AGENT_ARGUMENTS;
            case "plm_slurm_args" -> Option.SRUN_ARGUMENTS;
            case "plm_rsh_num_concurrent" -> Option.CONCURRENT_LOGINS;
            case "routed_radix", "rml_base_radix" -> Option.RADIX;
            case "ras" -> Option.SCHEDULER;
            case "default_hostfile" -> Option.DEFAULT_HOSTFILE;
            case "odls_base_sigkill_timeout" -> Option.KILL_GRACE;
            case "rmaps_base_oversubscribe" -> Option.OVERSUBSCRIBE;
            case "rmaps_base_no_schedule_local" -> Option.NO_LOCAL;
            case "rmaps_base_mapping_policy", "rmaps_default_mapping_policy" -> Option.MAP_BY;
            case "rmaps_base_ranking_policy", "rmaps_default_ranking_policy" -> Option.RANK_BY;
            case "rmaps_rank_file_path", "rankfile" -> Option.RANKFILE;
            case "hwloc_base_binding_policy", "hwloc_default_binding_policy" -> Option.BIND_TO;
            case "hwloc_base_cpu_set", "hwloc_base_cpu_list" -> Option.CPU_SET;
            case "hwloc_base_use_hwthreads_as_cpus" -> Option.HWTHREAD_CPUS;
            case "hwloc_base_report_bindings" -> Option.REPORT_BINDINGS;
            case "tag_output" -> Option.TAG_OUTPUT;
            case "timestamp_output" -> Option.TIMESTAMP_OUTPUT;
            default -> null;
        };
    }

    private static List<Value> trace(Value level, String topic) {
        boolean off = List.of("", "0", "-1", "none", "false").contains(level.keyword());
        return off ? List.of() : List.of(level.as(Option.TRACE, topic));
    }

    /** Of {@code ssh : rsh}. A colon inside an argument, as in {@code -J gate:22}, separates nothing. */
    private static String firstAgent(Value agents) {
        String text = agents.text().strip();
        return text.split(text.contains(" ") ? " : " : ":", 2)[0];
    }

    private static List<Value> startMethod(Value components) {
        String choice = components.keyword();
        if (choice.startsWith("^")) {
            return choice.contains("slurm") ? List.of(components.as(Option.LAUNCHER, "ssh")) : List.of();
        }
        return switch (choice) {
            case "rsh" -> List.of(components.as(Option.LAUNCHER, "ssh"));
            case "", "isolated" -> List.of();
            default -> choice.contains(",") ? List.of() : List.of(components.as(Option.LAUNCHER, choice));
        };
    }

    private static List<Value> exports(Value list) {
        List<Value> exports = new ArrayList<>();
        for (String item : list.text().split(";", -1)) {
            if (!item.isBlank()) {
                exports.add(list.as(Option.GLOBAL_EXPORT, item.stripLeading()));
            }
        }
        return exports;
    }
}
