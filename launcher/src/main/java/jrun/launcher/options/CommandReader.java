package jrun.launcher.options;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jrun.daemon.Release;
import jrun.launcher.options.WordReader.Part;

/** Puts the command line, its appfile and the defaults together. */
final class CommandReader {
    /** Other launchers let some of these differ between programs, so a second value must not just win. */
    private static final Set<Option> ONE_PER_JOB = EnumSet.of(
            Option.MAP_BY,
            Option.RANK_BY,
            Option.BIND_TO,
            Option.CPU_SET,
            Option.CPUS_PER_RANK,
            Option.PER_NODE,
            Option.HYDRA_PER_NODE,
            Option.RANKFILE,
            Option.PREFIX,
            Option.STDIN);

    private CommandReader() {}

    static Command read(Invocation in) throws UsageException {
        List<Part> parts = WordReader.read(in.arguments(), "");
        Options typed = new Options(List.of(valuesOf(parts)));
        if (typed.isOn(Option.HELP)) {
            return new Command.Print(CommandModel.help());
        }
        if (typed.isOn(Option.VERSION)) {
            return new Command.Print("jrun " + Release.version() + "\nJava " + Runtime.version() + " ("
                    + System.getProperty("java.vendor") + ")\n");
        }
        if (typed.isOn(Option.PRINT_CLASSPATH)) {
            return new Command.PrintClasspath();
        }

        List<Value> values = valuesOf(parts);
        Optional<Value> appfile = typed.last(Option.APPFILE);
        if (appfile.isPresent()) {
            List<Part> lines = Appfile.read(appfile.get(), parts, in.directory());
            values.addAll(valuesOf(lines));
            parts = Appfile.withCommonOptions(lines, parts.get(0).values());
        }
        List<List<Value>> sources = new ArrayList<>(Defaults.of(in));
        sources.add(0, values);
        Options options = new Options(sources);
        Settings settings = new SettingsReader(options).read();
        if (options.isOn(Option.DOCTOR)) {
            return new Command.Doctor(settings, options.isOn(Option.JSON), options, segments(parts));
        }
        if (options.isOn(Option.JSON)) {
            throw new UsageException("--json goes with --doctor");
        }
        requireAgreement(parts);
        return new Command.Run(settings, options, segments(withPrograms(parts)));
    }

    private static List<Value> valuesOf(List<Part> parts) {
        List<Value> values = new ArrayList<>();
        for (Part part : parts) {
            values.addAll(part.values());
        }
        return values;
    }

    /** The job's own options may stand alone before a colon. */
    private static List<Part> withPrograms(List<Part> parts) throws UsageException {
        List<Part> programs = new ArrayList<>();
        for (Part part : parts) {
            if (!part.words().isEmpty()) {
                programs.add(part);
            } else if (parts.size() > 1 && part.values().isEmpty()) {
                throw new UsageException("':' must stand between two programs; after --, it is an ordinary argument");
            } else if (parts.size() > 1) {
                for (Value value : part.values()) {
                    if (value.option().scope() == Option.Scope.PROGRAM) {
                        throw new UsageException(value.origin() + " is followed by no program");
                    }
                }
            }
        }
        if (programs.isEmpty()) {
            throw new UsageException("no program to run; try jrun -np 4 app.jar, or see jrun --help");
        }
        return programs;
    }

    private static void requireAgreement(List<Part> parts) throws UsageException {
        Map<Option, Value> earlier = new EnumMap<>(Option.class);
        for (Part part : parts) {
            Options own = new Options(List.of(part.values()));
            for (Option option : ONE_PER_JOB) {
                Value value = own.last(option).orElse(null);
                Value other = value == null ? null : earlier.put(option, value);
                if (value != null && other != null && !other.text().equals(value.text())) {
                    throw value.refusal(
                            "this holds for the whole job, and an earlier program has " + Text.quote(other.text()));
                }
            }
        }
    }

    private static List<Segment> segments(List<Part> parts) {
        List<Segment> segments = new ArrayList<>();
        for (Part part : parts) {
            segments.add(new Segment(new Options(List.of(part.values())), part.words()));
        }
        return List.copyOf(segments);
    }
}
