package jrun.launcher.options;

import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.ArgGroupSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The options as picocli sees them: one at a time to parse, and jrun's own together, by task, for the manuals. */
final class CommandModel {
    private static final int WIDTH = 80;
    private static final int NAMES_WIDTH = 28;

    private CommandModel() {}

    private static OptionSpec.Builder describe(Option option, String spelling) {
        List<String> labels = option.labels();
        OptionSpec.Builder spec = OptionSpec.builder(spelling);
        return labels.isEmpty()
                ? spec.type(boolean.class).arity("0")
                : spec.type(String.class).arity("1").paramLabel(String.join(" ", labels));
    }

    static String help() {
        return new CommandLine(documented()).getUsageMessage(Ansi.OFF);
    }

    static CommandSpec documented() {
        CommandSpec model = CommandSpec.create().name("jrun");
        model.parser().separator(" ");
        model.usageMessage()
                .width(WIDTH)
                .longOptionsMaxWidth(NAMES_WIDTH)
                .sortOptions(false)
                .customSynopsis("jrun [options] app.jar|App.java|program [args] [: more programs]")
                .footer("More in man jrun and docs/usage.md; mpirun's options in docs/mpirun.md.");
        addPlacement(model);
        addRanks(model);
        addOutputAndEndings(model);
        addConnections(model);
        addInsight(model);
        return model;
    }

    private static void addPlacement(CommandSpec model) {
        addTask(
                model,
                "Ranks and hosts (inside a scheduler's allocation, none is needed)",
                common(Option.COUNT, "Run N ranks; by default, one per slot."),
                common(Option.HOST, "Hosts and their slots: n1:4,n[2-3]:8.").names("-H", "--host"),
                common(Option.HOSTFILE, "The same from a file of lines: n1 slots=4."),
                rare(Option.DEFAULT_HOSTFILE, "The hostfile to use when nothing else names hosts."),
                common(Option.PER_NODE, "Run N ranks on each host.").names("-N", "--npernode"),
                common(Option.MAP_BY, "slot, node, seq, ppr:2:socket, slot:PE=4...")
                        .completionCandidates(Text.words("slot node seq core numa socket ppr:1:node ppr:1:socket")),
                rare(Option.RANK_BY, "Renumber the ranks: slot, node, fill, span or an object.")
                        .completionCandidates(Text.words("slot node fill span core numa socket")),
                rare(Option.RANKFILE, "Place ranks by lines such as: rank 0=n1 slot=0-3."),
                common(Option.BIND_TO, "none (default), hwthread, core, numa, socket.")
                        .completionCandidates(Text.words("none hwthread core l2cache l3cache numa socket")),
                rare(Option.CPU_SET, "Use only these cores: 0-3,8."),
                rare(Option.HWTHREAD_CPUS, "Count hardware threads, not cores."),
                common(Option.OVERSUBSCRIBE, "Allow more ranks than slots."),
                rare(Option.NO_LOCAL, "Leave out the host that jrun runs on."),
                rare(Option.APPFILE, "Read the programs from FILE, one a line."),
                common(Option.POOL, "Keep the daemons for all jruns of a command."));
    }

    private static void addRanks(CommandSpec model) {
        addTask(
                model,
                "What the ranks get",
                common(Option.EXPORT, "Set a variable, on top of jrun's own."),
                common(Option.DIRECTORY, "Start in DIR."),
                rare(Option.SEARCH_PATH, "Look for the program here before the PATH."),
                common(Option.CLASS_PATH, "Run a main class from this class path."),
                common(Option.JVM_OPTION, "For their JVMs: -J-Xmx2g; also -Dname=value."),
                common(Option.PRELOAD_BINARY, "Send the program; see also --preload-files."),
                rare(Option.PRELOAD_FILES, "Send these files to each working directory."),
                common(Option.STDIN, "Who reads stdin: a rank (0), all or none.")
                        .completionCandidates(Text.words("0 all none")),
                rare(Option.PMIX_LIBRARY, "The libpmix for Open MPI programs."));
    }

    private static void addOutputAndEndings(CommandSpec model) {
        addTask(
                model,
                "Output and endings (TIME is 500ms, 5s or 2m)",
                common(Option.TAG_OUTPUT, "Begin each line with its rank and stream."),
                rare(Option.TIMESTAMP_OUTPUT, "Begin each line with the time."),
                rare(Option.MERGE_STDERR, "Send both streams to stdout."),
                rare(
                        Option.LINE_BUFFERED,
                        "With =false, let ranks hold output back, which is faster but lost in a crash."),
                rare(Option.FINALIZE_OPTIONAL, "Let a rank exit without MPI_Finalize."),
                common(Option.OUTPUT_DIRECTORY, "Also write each rank's output under DIR."),
                common(Option.TIMEOUT, "End the job after TIME, with status 124."),
                common(Option.KEEP_GOING, "Let the other ranks finish when one fails."),
                common(Option.KILL_GRACE, "Wait from TERM to KILL (5s)."),
                rare(Option.STALL_NOTICE, "Name the missing ranks when a fence has waited this long (30s)."));
    }

    private static void addConnections(CommandSpec model) {
        addTask(
                model,
                "Reaching the hosts",
                common(Option.LAUNCHER, "ssh, slurm or fork; by default, detected.")
                        .completionCandidates(Text.words("ssh slurm fork")),
                rare(Option.SCHEDULER, "Whose allocation to use; none ignores it.")
                        .completionCandidates(Text.words("slurm pbs lsf sge none")),
                common(Option.LAUNCH_AGENT, "Run CMD HOST COMMAND in place of ssh."),
                rare(Option.AGENT_ARGUMENTS, "More arguments for ssh or the agent."),
                rare(Option.SRUN_ARGUMENTS, "More arguments for srun."),
                rare(Option.LAUNCHER_IN_STEP, "With =false, run this host's ranks outside the Slurm step."),
                rare(Option.CONCURRENT_LOGINS, "How many logins may be under way at once (32)."),
                common(Option.JAVA, "The Java to use on the hosts."),
                common(Option.OOB_INCLUDE, "Use only these interfaces, globs or subnets."),
                common(Option.OOB_EXCLUDE, "Leave these out."),
                common(Option.OOB_PORTS, "Listen on these ports: 5000-5100."),
                common(Option.OOB_ADVERTISE, "More addresses to call back to (NAT)."),
                common(Option.OOB_TUNNEL, "Call back inside ssh."),
                common(Option.CONNECT_TIMEOUT, "For one attempt at one address (5s)."),
                common(Option.CALLBACK_TIMEOUT, "From a daemon's start to its call (30s)."),
                common(Option.HEARTBEAT_TIMEOUT, "Silence after which a host is lost (30s)."),
                common(Option.RADIX, "The fan-out of the daemons' tree (64)."));
    }

    private static void addInsight(CommandSpec model) {
        addTask(
                model,
                "Finding out",
                common(Option.DOCTOR, "Check hosts and network; --json for scripts."),
                common(Option.PS, "List running jobs; --ps JOB lists its ranks."),
                rare(Option.JSON, "With --doctor or --ps: print JSON."),
                common(Option.STACKS, "Print the stacks of a running job's JVMs."),
                common(Option.DEBUG_RANKS, "Have these Java ranks wait for a debugger."),
                common(Option.TRACE, "oob, rml, launch or all; see also --timing.")
                        .completionCandidates(Text.words("oob rml launch all")),
                rare(Option.TIMING, "Print where the launch's time went."),
                common(Option.EVENTS, "Write the job's life as JSON Lines."),
                common(Option.DISPLAY_MAP, "Show the placement; --do-not-launch stops."),
                rare(Option.DISPLAY_ALLOCATION, "Show the hosts and their slots."),
                rare(Option.DO_NOT_LAUNCH, "Show the placement, and run nothing."),
                rare(Option.REPORT_BINDINGS, "Say where each rank is bound."),
                common(Option.PRINT_CLASSPATH, "Print what to compile against."),
                rare(Option.VERSION, "Print jrun's version and Java's."),
                common(Option.HELP, "Print the common options; see also --version.")
                        .names("-h", "--help"));
    }

    private static OptionSpec.Builder common(Option option, String description) {
        return describe(option, Spellings.usual(option.names().get(0))).description(description);
    }

    /** In the manual page and the completions, but not in {@code --help}. */
    private static OptionSpec.Builder rare(Option option, String description) {
        return common(option, description).hidden(true);
    }

    private static void addTask(CommandSpec model, String heading, OptionSpec.Builder... options) {
        ArgGroupSpec.Builder group = ArgGroupSpec.builder().validate(false).heading(heading + ":%n");
        for (OptionSpec.Builder option : options) {
            group.addArg(option.build());
        }
        model.addArgGroup(group.build());
    }
}
