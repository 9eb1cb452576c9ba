package jrun.launcher.cli;

import static jrun.launcher.cli.Option.Scope.ALIAS;
import static jrun.launcher.cli.Option.Scope.JOB;
import static jrun.launcher.cli.Option.Scope.NONE;
import static jrun.launcher.cli.Option.Scope.PROGRAM;
import static jrun.launcher.cli.Option.Scope.SETTING;
import static jrun.launcher.cli.Topic.ENDINGS;
import static jrun.launcher.cli.Topic.HOSTS;
import static jrun.launcher.cli.Topic.INSIGHT;
import static jrun.launcher.cli.Topic.PLACEMENT;
import static jrun.launcher.cli.Topic.RANKS;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Every option that jrun takes, from which {@link CommandModel} is made. A synopsis is the option's names, without
 * their dashes and its own one first, and then a label for each value.
 */
@SuppressWarnings("ImmutableEnumChecker") // An entry is a record of constants.
public enum Option {
    // These stand before one program and concern it alone.
    COUNT(PROGRAM, "np|n|c N", PLACEMENT.common("Run N ranks; by default, one per slot.")),
    HOST(PROGRAM, "host|H LIST", PLACEMENT.common("Hosts and their slots: n1:4,n[2-3]:8.")),
    HOSTFILE(PROGRAM, "hostfile|machinefile FILE", PLACEMENT.common("The same from a file of lines: n1 slots=4.")),
    EXPORT(PROGRAM, "x NAME[=VALUE]", RANKS.common("Set a variable, on top of jrun's own.")),
    ENV(PROGRAM, "env NAME VALUE"),
    ENV_LIST(PROGRAM, "envlist NAMES"),
    ENV_ALL(PROGRAM, "envall"),
    DIRECTORY(PROGRAM, "wdir|wd DIR", RANKS.common("Start in DIR.")),
    SEARCH_PATH(PROGRAM, "path DIRS", RANKS.rare("Look for the program here before the PATH.")),
    CLASS_PATH(PROGRAM, "cp|classpath|class-path PATH", RANKS.common("Run a main class from this class path.")),
    JVM_OPTION(PROGRAM, "J OPTION", RANKS.common("For their JVMs: -J-Xmx2g; also -Dname=value.")),
    PROPERTY(PROGRAM, "D NAME=VALUE"),
    PROCESS_SET(PROGRAM, "pset NAME", RANKS.rare("Put the ranks in this process set, for MPI sessions.")),
    PRELOAD_BINARY(PROGRAM, "preload-binary|s|transfer", RANKS.common("Send the program; see also --preload-files.")),

    // These concern the whole job, wherever they stand.
    HELP(JOB, "help|h|usage", INSIGHT.common("Print the common options; see also --version.")),
    VERSION(JOB, "version|V|info", INSIGHT.rare("Print jrun's version and Java's.")),
    PRINT_CLASSPATH(JOB, "print-classpath", INSIGHT.common("Print what to compile against.")),
    DOCTOR(JOB, "doctor", INSIGHT.common("Check hosts and network; --json for scripts.")),
    JSON(JOB, "json", INSIGHT.rare("With --doctor or --ps: print JSON.")),
    POOL(JOB, "pool", PLACEMENT.common("Keep the daemons for all jruns of a command.")),
    SWEEP(JOB, "sweep FILE", PLACEMENT.common("Run one job for each line of jrun arguments.")),
    JOBLOG(JOB, "joblog FILE", INSIGHT.rare("With --sweep: record each line's result, as JSON Lines.")),
    RESUME(JOB, "resume", INSIGHT.rare("With --joblog: skip the lines that have succeeded.")),
    PS(JOB, "ps", INSIGHT.common("List running jobs; --ps JOB lists its ranks.")),
    STACKS(JOB, "stacks", INSIGHT.common("Print the stacks of a running job's ranks.")),
    EVENTS(JOB, "events FILE", INSIGHT.common("Write the job's life as JSON Lines.")),
    DEBUG_RANKS(JOB, "debug-ranks LIST", INSIGHT.common("Have these Java ranks wait for a debugger.")),
    APPFILE(JOB, "app|configfile FILE", PLACEMENT.rare("Read the programs from FILE, one a line.")),
    PER_NODE(JOB, "npernode N", PLACEMENT.common("Run N ranks on each host.")),
    PER_NODE_OR_COUNT(JOB, "N N"),
    HYDRA_PER_NODE(JOB, "ppn|perhost|grr N"),
    HYDRA_RULES(JOB, "hydra-placement"),
    NO_LOCAL(JOB, "nolocal", PLACEMENT.rare("Leave out the host that jrun runs on.")),
    RANKFILE(JOB, "rankfile|rf FILE", PLACEMENT.rare("Place ranks by lines such as: rank 0=n1 slot=0-3.")),
    CPUS_PER_RANK(JOB, "cpus-per-proc|cpus-per-rank N"),
    GLOBAL_ENV(JOB, "genv NAME VALUE"),
    GLOBAL_ENV_LIST(JOB, "genvlist NAMES"),
    GLOBAL_ENV_ALL(JOB, "genvall"),
    GLOBAL_EXPORT(JOB, "gx NAME[=VALUE]"),
    PREFIX(JOB, "prefix DIR"),
    PRELOAD_FILES(JOB, "preload-files LIST", RANKS.rare("Send these files to each working directory.")),
    STDIN(JOB, "stdin RANK", RANKS.common("Who reads stdin: a rank (0), all or none.")),
    PREPEND_PATTERN(JOB, "prepend-pattern PATTERN"),
    OUTPUT_DIRECTORY(
            JOB, "output-filename|output-directory DIR", ENDINGS.common("Also write each rank's output under DIR.")),
    STDOUT_PATTERN(JOB, "outfile-pattern PATTERN"),
    STDERR_PATTERN(JOB, "errfile-pattern PATTERN"),
    OUTPUT(JOB, "output LIST"),
    DISPLAY_MAP(
            JOB,
            "display-map|display-devel-map|print-rank-map",
            INSIGHT.common("Show the placement; --do-not-launch stops.")),
    DISPLAY_ALLOCATION(
            JOB, "display-allocation|display-devel-allocation", INSIGHT.rare("Show the hosts and their slots.")),
    DO_NOT_LAUNCH(JOB, "do-not-launch", INSIGHT.rare("Show the placement, and run nothing.")),

    // These can also come from JRUN_OPT_* and jrun.properties.
    LAUNCHER(SETTING, "launcher|bootstrap HOW", HOSTS.common("ssh, slurm, sge or fork; usually detected.")),
    SCHEDULER(SETTING, "scheduler|rmk NAME", HOSTS.rare("Whose allocation to use; none ignores it.")),
    LAUNCH_AGENT(
            SETTING,
            "launch-agent|launcher-exec|bootstrap-exec CMD",
            HOSTS.common("Run CMD HOST COMMAND in place of ssh.")),
    AGENT_ARGUMENTS(
            SETTING, "agent-args|bootstrap-exec-args WORDS", HOSTS.rare("More arguments for ssh or the agent.")),
    SRUN_ARGUMENTS(SETTING, "srun-args WORDS", HOSTS.rare("More arguments for srun.")),
    CONCURRENT_LOGINS(SETTING, "concurrent-logins N", HOSTS.rare("How many logins may be under way at once (32).")),
    JAVA(SETTING, "java PATH", HOSTS.common("The Java to use on the hosts.")),
    PMIX_LIBRARY(SETTING, "pmix-library PATH", RANKS.rare("The libpmix for Open MPI programs.")),
    OOB_INCLUDE(SETTING, "oob-include LIST", HOSTS.common("Use only these interfaces, globs or subnets.")),
    OOB_EXCLUDE(SETTING, "oob-exclude LIST", HOSTS.common("Leave these out.")),
    OOB_PORTS(SETTING, "oob-ports RANGE", HOSTS.common("Listen on these ports: 5000-5100.")),
    OOB_ADVERTISE(SETTING, "oob-advertise LIST", HOSTS.common("More addresses to call back to (NAT).")),
    OOB_TUNNEL(SETTING, "oob-tunnel", HOSTS.common("Call back inside ssh.")),
    RENDEZVOUS(
            SETTING, "rendezvous HOST:PORT", HOSTS.rare("Run this command on each host, and have them meet at HOST.")),
    NODES(SETTING, "nodes N", HOSTS.rare("How many hosts come to the rendezvous.")),
    SECRET_FILE(SETTING, "secret-file FILE", HOSTS.rare("What the hosts of a rendezvous know each other by.")),
    WAIT_FOR_HOSTS(SETTING, "wait-for-hosts TIME", HOSTS.rare("Keep trying hosts that do not resolve or answer yet.")),
    ENCRYPT(SETTING, "encrypt", HOSTS.rare("Put TLS on jrun's links between hosts.")),
    CONNECT_TIMEOUT(SETTING, "connect-timeout TIME", HOSTS.common("For one attempt at one address (5s).")),
    CALLBACK_TIMEOUT(SETTING, "callback-timeout TIME", HOSTS.common("From a daemon's start to its call (30s).")),
    HEARTBEAT_TIMEOUT(SETTING, "heartbeat-timeout TIME", HOSTS.common("Silence after which a host is lost (30s).")),
    KILL_GRACE(SETTING, "kill-grace TIME", ENDINGS.common("Wait from TERM to KILL (5s).")),
    STALL_NOTICE(
            SETTING,
            "stall-notice TIME",
            ENDINGS.rare("Name the missing ranks when a fence has waited this long (30s).")),
    TIMEOUT(SETTING, "timeout TIME", ENDINGS.common("End the job after TIME, with status 124.")),
    KEEP_GOING(
            SETTING,
            "keep-going|disable-auto-cleanup|no-abort-on-failure",
            ENDINGS.common("Let the other ranks finish when one fails.")),
    IDLE_TIMEOUT(SETTING, "idle-timeout TIME", ENDINGS.rare("Fail a job that has printed nothing for TIME.")),
    MAX_RESTARTS(SETTING, "max-restarts N", ENDINGS.rare("Start the job again after a failure, up to N times.")),
    WITH_FT(SETTING, "with-ft ulfm", ENDINGS.rare("Let an MPI program's survivors run on, and tell them who died.")),
    FRAMEWORK(SETTING, "framework NAME", RANKS.rare("Set the variables by which torch or jax finds its ranks.")),
    GPUS_PER_RANK(SETTING, "gpus-per-proc|gpus-per-rank N", PLACEMENT.rare("Give each rank N of its host's GPUs.")),
    DIALECT(SETTING, "dialect NAME", RANKS.rare("Which package mpi: ompi, mpj or mpijava; by default, detected.")),
    MPI_CHECK(SETTING, "mpi-check", INSIGHT.rare("Have Java ranks check that their collectives agree.")),
    TREE_LAUNCH(SETTING, "tree-launch", HOSTS.rare("Have daemons log in to their own children.")),
    RADIX(SETTING, "radix N", HOSTS.common("The fan-out of the daemons' tree (64).")),
    TRACE(SETTING, "trace LIST", INSIGHT.common("oob, rml, launch or all; see also --timing.")),
    TIMING(SETTING, "timing", INSIGHT.rare("Print where the launch's time went.")),
    SUMMARY(SETTING, "summary", INSIGHT.rare("Print each rank's time and peak memory at the end.")),
    DEFAULT_SLOTS(SETTING, "default-slots N", PLACEMENT.rare("The slots of a host that a hostfile gives none.")),
    DEFAULT_HOSTFILE(
            SETTING, "default-hostfile FILE", PLACEMENT.rare("The hostfile to use when nothing else names hosts.")),
    MAP_BY(SETTING, "map-by POLICY", PLACEMENT.common("slot, node, seq, ppr:2:socket, slot:PE=4...")),
    RANK_BY(SETTING, "rank-by POLICY", PLACEMENT.rare("Renumber the ranks: slot, node, fill, span or an object.")),
    BIND_TO(SETTING, "bind-to|binding OBJECT", PLACEMENT.common("none (default), hwthread, core, numa, socket.")),
    CPU_SET(SETTING, "cpu-set|cpu-list LIST", PLACEMENT.rare("Use only these cores: 0-3,8.")),
    HWTHREAD_CPUS(SETTING, "use-hwthread-cpus", PLACEMENT.rare("Count hardware threads, not cores.")),
    OVERSUBSCRIBE(SETTING, "oversubscribe", PLACEMENT.common("Allow more ranks than slots.")),
    UNIVERSE_SIZE(SETTING, "usize N", PLACEMENT.rare("What MPI_UNIVERSE_SIZE says; by default, the slots.")),
    REPORT_BINDINGS(SETTING, "report-bindings", INSIGHT.rare("Say where each rank is bound.")),
    TAG_OUTPUT(SETTING, "tag-output", ENDINGS.common("Begin each line with its rank and stream.")),
    TIMESTAMP_OUTPUT(SETTING, "timestamp-output", ENDINGS.rare("Begin each line with the time.")),
    MERGE_STDERR(SETTING, "merge-stderr-to-stdout", ENDINGS.rare("Send both streams to stdout.")),
    LINE_BUFFERED(
            SETTING,
            "line-buffered|line-buffer",
            ENDINGS.rare("With =false, ranks may hold output back: faster, but lost in a crash.")),
    LAUNCHER_IN_STEP(
            SETTING, "launcher-in-step", HOSTS.rare("With =false, run this host's ranks outside the Slurm step.")),
    FINALIZE_OPTIONAL(SETTING, "finalize-optional", ENDINGS.rare("Let a rank exit without MPI_Finalize.")),

    // Other launchers' ways to say the above; see Aliases.
    MCA(ALIAS, "mca|gmca|omca|gomca NAME VALUE"),
    PRTE_MCA(ALIAS, "prtemca|gprtemca NAME VALUE"),
    PMIX_MCA(ALIAS, "pmixmca|gpmixmca NAME VALUE"),
    HYDRA_HOSTS(ALIAS, "hosts|hostlist|hosts-group LIST"),
    HYDRA_HOSTFILE(ALIAS, "f FILE"),
    MPJ_HOSTFILE(ALIAS, "machinesfile FILE"),
    MPJ_DEVICE(ALIAS, "dev NAME"),
    ONE_PER_NODE(ALIAS, "pernode"),
    PER_SOCKET(ALIAS, "npersocket N"),
    PER_RESOURCE(ALIAS, "ppr N:OBJECT"),
    BY_SLOT(ALIAS, "byslot"),
    BY_NODE(ALIAS, "bynode|loadbalance"),
    BY_CORE(ALIAS, "bycore"),
    BY_SOCKET(ALIAS, "bysocket"),
    BIND_TO_NONE(ALIAS, "bind-to-none"),
    BIND_TO_CORE(ALIAS, "bind-to-core"),
    BIND_TO_SOCKET(ALIAS, "bind-to-socket"),
    REMOTE_SHELL(ALIAS, "rsh|r CMD"),
    CRAY_BINDING(ALIAS, "cpu-bind HOW"),
    NO_OVERSUBSCRIBE(ALIAS, "nooversubscribe"),
    ENV_NONE(ALIAS, "envnone"),
    GLOBAL_ENV_NONE(ALIAS, "genvnone"),
    PREPEND_RANK(ALIAS, "prepend-rank|l|label"),
    INTERFACE(ALIAS, "iface NAME"),
    DISPLAY(ALIAS, "display LIST"),
    RUNTIME_OPTIONS(ALIAS, "runtime-options|rtos LIST"),
    TRACE_LAUNCH(ALIAS, "debug-daemons|verbose|v"),
    TRACE_ALL(ALIAS, "debug-devel|d"),
    NO_EFFECT(
            ALIAS,
            "allow-run-as-root|noprefix|quiet|q|jar|leave-session-attached|do-not-resolve|novm|use-regexp"
                    + "|show-progress|disable-recovery|disable-x|disable-hostname-propagation|ordered-output|noconf"
                    + "|no-transfer|abort-on-failure|src|get-stack-traces|report-state-on-timeout"),
    NO_EFFECT_WITH_VALUE(ALIAS, "personality|demux|topolib|dport|psl|mxboardnum NAME"),

    /** No option, but a setting of another launcher's that jrun does not honour. Its value says what to do instead. */
    IGNORED(NONE, "");

    /** Either of these says where a program is to run. */
    static final List<Option> HOST_LISTS = List.of(HOST, HOSTFILE);

    enum Scope {
        PROGRAM,
        JOB,
        SETTING,
        ALIAS,
        NONE
    }

    private final Scope scope;
    private final String synopsis;
    private final Topic.@Nullable Entry entry;

    Option(Scope scope, String synopsis) {
        this(scope, synopsis, null);
    }

    Option(Scope scope, String synopsis, Topic.@Nullable Entry entry) {
        this.scope = scope;
        this.synopsis = synopsis;
        this.entry = entry;
    }

    /** Empty for those that only docs/ describes. */
    Optional<Topic.Entry> entry() {
        return Optional.ofNullable(entry);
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
