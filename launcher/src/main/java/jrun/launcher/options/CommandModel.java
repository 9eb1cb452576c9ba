package jrun.launcher.options;

import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.ArgGroupSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The options as picocli sees them: one at a time for parsing, and those of {@code --help} together, by task. */
final class CommandModel {
    private static final int WIDTH = 100;
    private static final int NAMES_WIDTH = 28;

    private CommandModel() {}

    static OptionSpec.Builder describe(Option option, String... spellings) {
        List<String> labels = option.labels();
        OptionSpec.Builder spec = OptionSpec.builder(spellings);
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
                .customSynopsis("jrun [options] app.jar|App.java|program [arguments] [: [options] program ...]")
                .footer("mpirun's and mpiexec's other options work too: see docs/mpirun.md and docs/usage.md.");
        addTask(
                model,
                "Ranks and hosts (inside a scheduler's allocation, none is needed)",
                line(Option.COUNT, "Run N ranks; by default, one per slot."),
                line(Option.HOST, "Use these hosts: n1:4,n[2-3]:8. A bare name has 1 slot.", "-H", "--host"),
                line(Option.HOSTFILE, "Use the hosts in FILE, one a line: n1 slots=4."),
                line(Option.PER_NODE, "Run N ranks on each host.", "-N", "--npernode"),
                line(Option.MAP_BY, "slot, node, seq, socket, ppr:N:OBJECT, ...; :PE=N cores a rank."),
                line(Option.BIND_TO, "none (the default), hwthread, core, numa or socket."),
                line(Option.OVERSUBSCRIBE, "Allow more ranks than slots."));
        addTask(
                model,
                "What the ranks get",
                line(Option.EXPORT, "Set a variable; they inherit jrun's in any case."),
                line(Option.DIRECTORY, "Start in DIR."),
                line(Option.CLASS_PATH, "Run a main class from this class path."),
                line(Option.JVM_OPTION, "Give their JVMs an option: -J-Xmx2g. -Dname=value needs no -J."),
                line(Option.PRELOAD_BINARY, "Send the program to the hosts; jars go when needed."),
                line(Option.PRELOAD_FILES, "Send these files to each working directory."),
                line(Option.STDIN, "Who reads stdin: a rank (0), all or none."));
        addTask(
                model,
                "Output and endings (TIME is 500ms, 5s or 2m)",
                line(Option.TAG_OUTPUT, "Begin each line with its rank and stream."),
                line(Option.OUTPUT_DIRECTORY, "Also write each rank's output to files under DIR."),
                line(Option.TIMEOUT, "End the job after TIME, with status 124."),
                line(Option.KEEP_GOING, "Let the other ranks finish when one fails."),
                line(Option.KILL_GRACE, "Wait from TERM to KILL (5s)."));
        addConnectionTasks(model);
        return model;
    }

    private static void addConnectionTasks(CommandSpec model) {
        addTask(
                model,
                "Reaching the hosts",
                line(Option.POOL, "Keep daemons for each jrun under -- COMMAND."),
                line(Option.LAUNCHER, "ssh, slurm or fork; by default, detected."),
                line(Option.LAUNCH_AGENT, "Run CMD HOST COMMAND in place of ssh."),
                line(Option.JAVA, "The Java to use on the hosts."),
                line(Option.OOB_INCLUDE, "Use only these interfaces, globs or subnets."),
                line(Option.OOB_EXCLUDE, "Leave these out."),
                line(Option.OOB_PORTS, "Listen on these ports: 5000-5100."),
                line(Option.OOB_ADVERTISE, "More addresses at which hosts can call back (NAT)."),
                line(Option.OOB_TUNNEL, "Call back inside ssh."),
                line(Option.CONNECT_TIMEOUT, "For one attempt at one address (5s)."),
                line(Option.CALLBACK_TIMEOUT, "From starting a daemon to its handshake (30s)."),
                line(Option.HEARTBEAT_TIMEOUT, "Silence after which a host is lost (30s)."),
                line(Option.RADIX, "The fan-out of the daemons' tree (64)."));
        addTask(
                model,
                "Finding out",
                line(Option.DOCTOR, "Check the hosts and the network; --json for scripts."),
                line(Option.TRACE, "Trace oob, rml, launch or all."),
                line(Option.PS, "List your jobs; --ps JOB, the ranks of one."),
                line(Option.STACKS, "Show the Java stacks of a job, or of JOB."),
                line(Option.EVENTS, "Write the job's life as JSON Lines."),
                line(Option.TIMING, "Show where the launch's time went."),
                line(Option.DISPLAY_MAP, "Show where each rank runs."),
                line(Option.DO_NOT_LAUNCH, "Show it, and stop."),
                line(Option.PRINT_CLASSPATH, "Print what to compile against."),
                line(Option.VERSION, "Print jrun's version and Java's."),
                line(Option.HELP, "Print this.", "-h", "--help"));
    }

    private static OptionSpec line(Option option, String description, String... spellings) {
        String[] shown = spellings.length > 0
                ? spellings
                : new String[] {Spellings.usual(option.names().get(0))};
        return describe(option, shown).description(description).build();
    }

    private static void addTask(CommandSpec model, String heading, OptionSpec... options) {
        ArgGroupSpec.Builder group = ArgGroupSpec.builder().validate(false).heading(heading + ":%n");
        for (OptionSpec option : options) {
            group.addArg(option);
        }
        model.addArgGroup(group.build());
    }
}
