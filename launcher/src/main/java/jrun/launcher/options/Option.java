package jrun.launcher.options;

import java.util.List;

/**
 * Every option that jrun takes. A synopsis is the option's names, without their dashes and its own one first, and then
 * a label for each value.
 */
public enum Option {
    // These stand before one program and concern it alone.
    COUNT(Scope.PROGRAM, "np|n|c N"),
    HOST(Scope.PROGRAM, "host|H LIST"),
    HOSTFILE(Scope.PROGRAM, "hostfile|machinefile FILE"),
    EXPORT(Scope.PROGRAM, "x NAME[=VALUE]"),
    ENV(Scope.PROGRAM, "env NAME VALUE"),
    ENV_LIST(Scope.PROGRAM, "envlist NAMES"),
    ENV_ALL(Scope.PROGRAM, "envall"),
    DIRECTORY(Scope.PROGRAM, "wdir|wd DIR"),
    SEARCH_PATH(Scope.PROGRAM, "path DIRS"),
    CLASS_PATH(Scope.PROGRAM, "cp|classpath|class-path PATH"),
    JVM_OPTION(Scope.PROGRAM, "J OPTION"),
    PROPERTY(Scope.PROGRAM, "D NAME=VALUE"),
    PRELOAD_BINARY(Scope.PROGRAM, "preload-binary|s|transfer"),

    // These concern the whole job, wherever they stand.
    HELP(Scope.JOB, "help|h|usage"),
    VERSION(Scope.JOB, "version|V|info"),
    PRINT_CLASSPATH(Scope.JOB, "print-classpath"),
    DOCTOR(Scope.JOB, "doctor"),
    JSON(Scope.JOB, "json"),
    POOL(Scope.JOB, "pool"),
    PS(Scope.JOB, "ps"),
    STACKS(Scope.JOB, "stacks"),
    EVENTS(Scope.JOB, "events FILE"),
    DEBUG_RANKS(Scope.JOB, "debug-ranks LIST"),
    APPFILE(Scope.JOB, "app|configfile FILE"),
    PER_NODE(Scope.JOB, "npernode N"),
    PER_NODE_OR_COUNT(Scope.JOB, "N N"),
    HYDRA_PER_NODE(Scope.JOB, "ppn|perhost|grr N"),
    HYDRA_RULES(Scope.JOB, "hydra-placement"),
    NO_LOCAL(Scope.JOB, "nolocal"),
    RANKFILE(Scope.JOB, "rankfile|rf FILE"),
    CPUS_PER_RANK(Scope.JOB, "cpus-per-proc|cpus-per-rank N"),
    GLOBAL_ENV(Scope.JOB, "genv NAME VALUE"),
    GLOBAL_ENV_LIST(Scope.JOB, "genvlist NAMES"),
    GLOBAL_ENV_ALL(Scope.JOB, "genvall"),
    GLOBAL_EXPORT(Scope.JOB, "gx NAME[=VALUE]"),
    PREFIX(Scope.JOB, "prefix DIR"),
    PRELOAD_FILES(Scope.JOB, "preload-files LIST"),
    STDIN(Scope.JOB, "stdin RANK"),
    PREPEND_PATTERN(Scope.JOB, "prepend-pattern PATTERN"),
    OUTPUT_DIRECTORY(Scope.JOB, "output-filename|output-directory DIR"),
    STDOUT_PATTERN(Scope.JOB, "outfile-pattern PATTERN"),
    STDERR_PATTERN(Scope.JOB, "errfile-pattern PATTERN"),
    OUTPUT(Scope.JOB, "output LIST"),
    DISPLAY_MAP(Scope.JOB, "display-map|display-devel-map|print-rank-map"),
    DISPLAY_ALLOCATION(Scope.JOB, "display-allocation|display-devel-allocation"),
    DO_NOT_LAUNCH(Scope.JOB, "do-not-launch"),

    // These can also come from JRUN_OPT_* and jrun.properties.
    LAUNCHER(Scope.SETTING, "launcher|bootstrap HOW"),
    SCHEDULER(Scope.SETTING, "scheduler|rmk NAME"),
    LAUNCH_AGENT(Scope.SETTING, "launch-agent|launcher-exec|bootstrap-exec CMD"),
    AGENT_ARGUMENTS(Scope.SETTING, "agent-args|bootstrap-exec-args WORDS"),
    SRUN_ARGUMENTS(Scope.SETTING, "srun-args WORDS"),
    CONCURRENT_LOGINS(Scope.SETTING, "concurrent-logins N"),
    JAVA(Scope.SETTING, "java PATH"),
    PMIX_LIBRARY(Scope.SETTING, "pmix-library PATH"),
    OOB_INCLUDE(Scope.SETTING, "oob-include LIST"),
    OOB_EXCLUDE(Scope.SETTING, "oob-exclude LIST"),
    OOB_PORTS(Scope.SETTING, "oob-ports RANGE"),
    OOB_ADVERTISE(Scope.SETTING, "oob-advertise LIST"),
    OOB_TUNNEL(Scope.SETTING, "oob-tunnel"),
    CONNECT_TIMEOUT(Scope.SETTING, "connect-timeout TIME"),
    CALLBACK_TIMEOUT(Scope.SETTING, "callback-timeout TIME"),
    HEARTBEAT_TIMEOUT(Scope.SETTING, "heartbeat-timeout TIME"),
    KILL_GRACE(Scope.SETTING, "kill-grace TIME"),
    STALL_NOTICE(Scope.SETTING, "stall-notice TIME"),
    TIMEOUT(Scope.SETTING, "timeout TIME"),
    KEEP_GOING(Scope.SETTING, "keep-going|disable-auto-cleanup|no-abort-on-failure"),
    RADIX(Scope.SETTING, "radix N"),
    TRACE(Scope.SETTING, "trace LIST"),
    TIMING(Scope.SETTING, "timing"),
    DEFAULT_HOSTFILE(Scope.SETTING, "default-hostfile FILE"),
    MAP_BY(Scope.SETTING, "map-by POLICY"),
    RANK_BY(Scope.SETTING, "rank-by POLICY"),
    BIND_TO(Scope.SETTING, "bind-to|binding OBJECT"),
    CPU_SET(Scope.SETTING, "cpu-set|cpu-list LIST"),
    HWTHREAD_CPUS(Scope.SETTING, "use-hwthread-cpus"),
    OVERSUBSCRIBE(Scope.SETTING, "oversubscribe"),
    REPORT_BINDINGS(Scope.SETTING, "report-bindings"),
    TAG_OUTPUT(Scope.SETTING, "tag-output"),
    TIMESTAMP_OUTPUT(Scope.SETTING, "timestamp-output"),
    MERGE_STDERR(Scope.SETTING, "merge-stderr-to-stdout"),
    LINE_BUFFERED(Scope.SETTING, "line-buffered|line-buffer"),
    LAUNCHER_IN_STEP(Scope.SETTING, "launcher-in-step"),
    FINALIZE_OPTIONAL(Scope.SETTING, "finalize-optional"),

    // Other launchers' ways to say the above; see Aliases.
    MCA(Scope.ALIAS, "mca|gmca|omca|gomca NAME VALUE"),
    PRTE_MCA(Scope.ALIAS, "prtemca|gprtemca NAME VALUE"),
    PMIX_MCA(Scope.ALIAS, "pmixmca|gpmixmca NAME VALUE"),
    HYDRA_HOSTS(Scope.ALIAS, "hosts|hostlist|hosts-group LIST"),
    HYDRA_HOSTFILE(Scope.ALIAS, "f FILE"),
    ONE_PER_NODE(Scope.ALIAS, "pernode"),
    PER_SOCKET(Scope.ALIAS, "npersocket N"),
    PER_RESOURCE(Scope.ALIAS, "ppr N:OBJECT"),
    BY_SLOT(Scope.ALIAS, "byslot"),
    BY_NODE(Scope.ALIAS, "bynode|loadbalance"),
    BY_CORE(Scope.ALIAS, "bycore"),
    BY_SOCKET(Scope.ALIAS, "bysocket"),
    BIND_TO_NONE(Scope.ALIAS, "bind-to-none"),
    BIND_TO_CORE(Scope.ALIAS, "bind-to-core"),
    BIND_TO_SOCKET(Scope.ALIAS, "bind-to-socket"),
    REMOTE_SHELL(Scope.ALIAS, "rsh|r CMD"),
    CRAY_BINDING(Scope.ALIAS, "cpu-bind HOW"),
    NO_OVERSUBSCRIBE(Scope.ALIAS, "nooversubscribe"),
    ENV_NONE(Scope.ALIAS, "envnone"),
    GLOBAL_ENV_NONE(Scope.ALIAS, "genvnone"),
    PREPEND_RANK(Scope.ALIAS, "prepend-rank|l|label"),
    INTERFACE(Scope.ALIAS, "iface NAME"),
    DISPLAY(Scope.ALIAS, "display LIST"),
    RUNTIME_OPTIONS(Scope.ALIAS, "runtime-options|rtos LIST"),
    TRACE_LAUNCH(Scope.ALIAS, "debug-daemons|verbose|v"),
    TRACE_ALL(Scope.ALIAS, "debug-devel|d"),
    NO_EFFECT(
            Scope.ALIAS,
            "allow-run-as-root|noprefix|quiet|q|jar|leave-session-attached|do-not-resolve|novm|use-regexp"
                    + "|show-progress|disable-recovery|disable-x|disable-hostname-propagation|ordered-output|noconf"
                    + "|no-transfer|abort-on-failure"),
    NO_EFFECT_WITH_VALUE(Scope.ALIAS, "personality|demux|topolib NAME"),

    /** No option, but a setting of another launcher's that jrun does not honour. Its value says what to do instead. */
    IGNORED(Scope.NONE, "");

    enum Scope {
        PROGRAM,
        JOB,
        SETTING,
        ALIAS,
        NONE
    }

    private final Scope scope;
    private final String synopsis;

    Option(Scope scope, String synopsis) {
        this.scope = scope;
        this.synopsis = synopsis;
    }

    Scope scope() {
        return scope;
    }

    List<String> names() {
        return synopsis.isEmpty() ? List.of() : List.of(synopsis.split(" ", 2)[0].split("\\|", -1));
    }

    /** One label for each value that it takes. */
    List<String> labels() {
        List<String> words = List.of(synopsis.split(" ", -1));
        return words.subList(1, words.size());
    }
}
