package jrun.launcher.cli;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import jrun.launcher.text.Text;
import jrun.os.Tools;
import org.jspecify.annotations.Nullable;

/** Open MPI's parameters: those of its launcher become jrun's options, and the rest are for the ranks' library. */
final class McaParameters {
    static final String NO_COUNTERPART = "jrun has no such setting";

    /** The parts of Open MPI that are its launcher, besides the parameters that begin with its name. */
    private static final List<String> FRAMEWORKS = Text.words(
            "plm ras rmaps odls oob rml routed iof errmgr state rtc filem grpcomm regx hwloc_base hwloc_default");

    /**
     * How the names begin of those that have no meaning here, that the ranks' library reads, or that a launcher sets
     * for its own ranks.
     */
    private static final List<String> SILENT = Text.words("""
            plm_rsh_assume_same_shell assume_same_shell plm_rsh_disable_ plm_rsh_force_
            plm_slurm_warning local_tmpdir_base remote_tmpdir_base leave_session_attached
            base_help_aggregate execute_quiet abort_timeout no_vm state_novm silence_shared_fs rmaps_base_inherit
            hwloc_base_mem_ hwloc_base_topo_file hwloc_base_verbose ess_ app_num precondition_transports hnp_uri
            local_daemon_uri launch num_ top_session_dir jobfam_session_dir bound_at_launch externally_bound
            base_applied_binding cpu_ node_regex do_not_barrier tool_""");

    private McaParameters() {}

    /** The meaning of {@code --mca NAME VALUE}. */
    static List<Value> meaning(Value pair, String variablePrefix) throws UsageException {
        String name = pair.text();
        Value value = new Value(
                pair.option(), pair.origin() + " " + name, pair.words().subList(1, 2));
        if (commonName(name).equals("launch_agent")) {
            throw new UsageException(value.origin() + " is not supported: jrun starts its own daemons; see --java");
        }
        List<Value> own = forLauncher(name, value);
        if (own != null) {
            return own;
        }
        List<Value> values = new ArrayList<>(variablePrefix.equals("PMIX_MCA_") ? List.of() : unhonoured(name, value));
        values.add(pair.as(Option.GLOBAL_ENV, variablePrefix + name, value.text()));
        return values;
    }

    /** The meaning of one from a variable or a file, where the ranks' library finds it by itself. */
    static List<Value> ofDefault(String name, Value value) throws UsageException {
        return Objects.requireNonNullElse(forLauncher(name, value), unhonoured(name, value));
    }

    /** A warning, if the parameter is meant for the launcher. */
    private static List<Value> unhonoured(String fullName, Value value) {
        String name = commonName(fullName);
        String advice = advice(name);
        if (advice != null) {
            return value.isOff() ? List.of() : List.of(value.ignored(advice));
        }
        boolean launchers = !name.equals(fullName);
        for (String framework : FRAMEWORKS) {
            launchers |= name.equals(framework) || name.startsWith(framework + "_");
        }
        for (String silent : SILENT) {
            launchers &= !name.startsWith(silent);
        }
        return launchers ? List.of(value.ignored(NO_COUNTERPART)) : List.of();
    }

    /** For those that ask for nothing when they are off. */
    private static @Nullable String advice(String name) {
        return switch (name) {
            case "launch_agent" -> "jrun starts its own daemons; see --java";
            case "fork_agent", "exec_agent" -> "put that command before the program";
            case "xml_output", "xml_file", "xterm" -> "see --tag-output and --output-filename";
            case "enable_recovery", "max_restarts" -> "single ranks are not restarted; see --max-restarts";
            case "set_default_slots" -> "give the slots in the hostfile, or use --use-hwthread-cpus";
            case "allocation_required" -> "use --scheduler with its name";
            case "rmaps_dist_device", "rmaps_rank_file_physical" -> "use --rankfile, with logical numbers";
            case "ess_base_forward_signals", "ess_hnp_forward_signals" -> "jrun passes on USR1, USR2 and ALRM";
            case "oob_tcp_disable_ipv4_family", "oob_tcp_disable_ipv6_family" -> "use --oob-include with a subnet";
            case "mca_base_param_file_prefix", "mca_base_envar_file_prefix", "mca_base_env_list_delimiter" ->
                "give jrun the launcher's parameters with --mca, and variables with -x";
            default -> null;
        };
    }

    /** What the parameter means to jrun, which may be nothing; null if jrun does not honour it. */
    private static @Nullable List<Value> forLauncher(String fullName, Value value) throws UsageException {
        String name = commonName(fullName);
        Option same = sameAs(name);
        if (same != null) {
            // Open MPI takes any number but 0 for true.
            boolean on = same.labels().isEmpty() && value.keyword().matches("-?[1-9][0-9]*");
            return Aliases.resolve(List.of(value.as(same, on ? "true" : value.text())));
        }
        return switch (name) {
            case "oob_base_verbose" -> trace(value, "oob");
            case "rml_base_verbose", "routed_base_verbose" -> trace(value, "rml");
            case "plm_base_verbose", "ras_base_verbose", "rmaps_base_verbose", "odls_base_verbose", "debug_daemons" ->
                trace(value, "launch");
            case "plm_rsh_agent", "rsh_agent" -> List.of(value.as(Option.LAUNCH_AGENT, firstAgent(value)));
            case "plm" -> startMethod(value);
            case "plm_rsh_disable_qrsh" -> value.isOff() ? List.of() : List.of(value.as(Option.LAUNCH_AGENT, "ssh"));
            case "set_default_slots" -> Text.number(value.keyword()) > 0 ? value.means(Option.DEFAULT_SLOTS) : null;
            case "mca_base_env_list" -> exports(value);
            case "abort_on_non_zero_status" -> List.of(Aliases.negated(value.as(Option.KEEP_GOING, value.text())));
            case "rmaps_base_no_oversubscribe" ->
                value.isOn() ? List.of(value.as(Option.OVERSUBSCRIBE, "false")) : List.of();
            case "startup_timeout" -> HydraVariables.limit(value, Option.CALLBACK_TIMEOUT);
            case "rmaps_base_n_pernode", "rmaps_ppr_n_pernode" -> unlessZero(value, Option.PER_NODE);
            case "rmaps_base_n_persocket", "rmaps_ppr_n_persocket" -> unlessZero(value, Option.PER_SOCKET);
            case "rmaps_base_cpus_per_proc", "rmaps_base_cpus_per_rank" -> unlessZero(value, Option.CPUS_PER_RANK);
            case "oob_tcp_keepalive_time",
                    "oob_tcp_keepalive_intvl",
                    "oob_tcp_keepalive_probes",
                    "plm_rsh_no_tree_spawn",
                    "keep_fqdn_hostnames",
                    "tmpdir_base" -> List.of();
            default -> null;
        };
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
            case "default_dash_host" -> Option.HOST;
            case "ras_base_launch_orted_on_hn" -> Option.LAUNCHER_IN_STEP;
            case "allowed_exit_without_sync" -> Option.FINALIZE_OPTIONAL;
            case "rmaps_base_pernode", "rmaps_ppr_pernode" -> Option.ONE_PER_NODE;
            case "rmaps_base_pattern", "rmaps_ppr_pattern" -> Option.PER_RESOURCE;
            case "rmaps_base_byslot" -> Option.BY_SLOT;
            case "rmaps_base_bynode" -> Option.BY_NODE;
            case "rmaps_base_bycore" -> Option.BY_CORE;
            case "hwloc_base_bind_to_core" -> Option.BIND_TO_CORE;
            case "hwloc_base_bind_to_socket" -> Option.BIND_TO_SOCKET;
            case "rmaps_base_display_map", "rmaps_base_display_devel_map" -> Option.DISPLAY_MAP;
            case "display_alloc", "display_devel_alloc", "ras_base_display_alloc", "ras_base_display_devel_alloc" ->
                Option.DISPLAY_ALLOCATION;
            case "do_not_launch" -> Option.DO_NOT_LAUNCH;
            case "iof_base_redirect_app_stderr_to_stdout" -> Option.MERGE_STDERR;
            case "output_filename" -> Option.OUTPUT_DIRECTORY;
            case "rmaps_base_mapping_policy", "rmaps_default_mapping_policy", "rmaps_base_schedule_policy" ->
                Option.MAP_BY;
            case "rmaps_base_ranking_policy", "rmaps_default_ranking_policy" -> Option.RANK_BY;
            case "rmaps_rank_file_path", "rankfile" -> Option.RANKFILE;
            case "hwloc_base_binding_policy", "hwloc_default_binding_policy" -> Option.BIND_TO;
            case "hwloc_base_cpu_set", "hwloc_base_cpu_list", "hwloc_base_slot_list", "hwloc_default_cpu_list" ->
                Option.CPU_SET;
            case "hwloc_base_use_hwthreads_as_cpus", "hwloc_default_use_hwthread_cpus" -> Option.HWTHREAD_CPUS;
            case "hwloc_base_report_bindings" -> Option.REPORT_BINDINGS;
            case "tag_output" -> Option.TAG_OUTPUT;
            case "timestamp_output" -> Option.TIMESTAMP_OUTPUT;
            default -> null;
        };
    }

    private static List<Value> unlessZero(Value count, Option option) throws UsageException {
        return count.isOff() ? List.of() : Aliases.resolve(count.means(option));
    }

    private static List<Value> trace(Value level, String topic) {
        boolean off = List.of("", "0", "-1", "none", "false").contains(level.keyword());
        return off ? List.of() : List.of(level.as(Option.TRACE, topic));
    }

    /**
     * The first that exists of {@code ssh : rsh}. A colon inside an argument, as in {@code -J gate:22}, separates
     * nothing.
     */
    private static String firstAgent(Value agents) {
        String text = agents.text().strip();
        String[] alternatives = text.split(text.contains(" ") ? " : " : ":", -1);
        for (int i = 0; alternatives.length > 1 && i < alternatives.length; i++) {
            String program = alternatives[i].strip().split(" ", 2)[0];
            if (program.contains("/")
                    ? new File(program).canExecute()
                    : Tools.lookUp(program).isPresent()) {
                return alternatives[i];
            }
        }
        return alternatives[0];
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
        return Stream.of(list.text().split(";", -1))
                .filter(item -> !item.isBlank())
                .map(item -> list.as(Option.GLOBAL_EXPORT, item.stripLeading()))
                .toList();
    }
}
