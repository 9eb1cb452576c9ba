package jrun.launcher.options;

import java.time.Duration;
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
            return new Command.Print(version());
        }
        if (typed.isOn(Option.PRINT_CLASSPATH)) {
            return new Command.PrintClasspath();
        }
        if (typed.isOn(Option.PS) || typed.isOn(Option.STACKS)) {
            return inspection(typed, parts);
        }

        List<Value> values = valuesOf(parts);
        Optional<Value> appfile = typed.last(Option.APPFILE);
        if (appfile.isPresent()) {
            List<Part> lines = Appfile.read(appfile.get(), parts, in.directory());
            values.addAll(valuesOf(lines));
            parts = Appfile.withCommonOptions(lines, parts.get(0).values());
        }
        List<List<Value>> sources = Defaults.below(values, in);
        Options options = new Options(sources);
        parts = withDefaultHosts(parts, new Options(List.of(values)), options);
        Settings settings = new SettingsReader(options).read();
        if (options.isOn(Option.DOCTOR)) {
            return new Command.Doctor(settings, options.isOn(Option.JSON), options, segments(parts));
        }
        if (options.isOn(Option.JSON)) {
            throw new UsageException("--json goes with --doctor or --ps");
        }
        if (options.isOn(Option.POOL)) {
            return pool(settings, options, parts);
        }
        requireAgreement(parts);
        return new Command.Run(
                settings,
                options,
                segments(withPrograms(parts)),
                options.has(Option.HYDRA_RULES) ? Optional.empty() : HydraSpellings.proofIn(values));
    }

    static Optional<Duration> timeLimit(Invocation in) throws UsageException {
        List<List<Value>> sources = new ArrayList<>(Defaults.ofVariables(in));
        sources.add(0, valuesOf(WordReader.read(in.arguments(), "")));
        return new SettingsReader(new Options(sources)).timeout();
    }

    /** Scripts that call {@code mpirun} look in this for the name of a launcher, to learn which options to give it. */
    private static String version() {
        String java = "Java " + Runtime.version() + " (" + System.getProperty("java.vendor") + ")\n";
        String name = System.getProperty("jrun.name", "jrun");
        String whose = switch (name) {
            case "mpirun", "mpiexec" -> "Open MPI (OpenRTE, PRRTE) and of MPICH's HYDRA";
            case "oshrun" -> "Open MPI (OpenRTE, PRRTE)";
            default -> "";
        };
        return whose.isEmpty()
                ? "jrun " + Release.version() + "\n" + java
                : name + " (jrun " + Release.version() + "), which takes the options of " + whose + "\n" + java;
    }

    /** Hosts that a variable or a file names are as if they stood before the first program. */
    private static List<Part> withDefaultHosts(List<Part> parts, Options typed, Options options) {
        List<Value> hosts = new ArrayList<>(options.all(Option.HOST));
        hosts.addAll(options.all(Option.HOSTFILE));
        if (hosts.isEmpty() || typed.has(Option.HOST) || typed.has(Option.HOSTFILE)) {
            return parts;
        }
        int first = 0;
        while (first < parts.size() - 1 && parts.get(first).words().isEmpty()) {
            first++;
        }
        List<Value> values = new ArrayList<>(parts.get(first).values());
        values.add(hosts.get(0));
        List<Part> completed = new ArrayList<>(parts);
        completed.set(
                first,
                new Part(values, parts.get(first).words(), parts.get(first).place()));
        return completed;
    }

    /** Options may follow the job here, since it is no program. */
    private static Command inspection(Options before, List<Part> parts) throws UsageException {
        List<String> words = parts.get(0).words();
        List<Part> rest = WordReader.read(words.subList(Math.min(1, words.size()), words.size()), "");
        Options typed = new Options(List.of(valuesOf(rest), valuesOf(parts)));
        if (parts.size() > 1 || !rest.get(0).words().isEmpty()) {
            throw new UsageException("--ps and --stacks take at most one job");
        }
        Optional<String> job = words.stream().findFirst();
        if (before.isOn(Option.PS) && !typed.isOn(Option.STACKS)) {
            return new Command.Ps(job, typed.isOn(Option.JSON));
        } else if (typed.isOn(Option.JSON) || typed.isOn(Option.PS)) {
            throw new UsageException("--stacks goes with neither --ps nor --json");
        }
        return new Command.Stacks(job);
    }

    private static Command pool(Settings settings, Options options, List<Part> parts) throws UsageException {
        if (parts.size() > 1) {
            throw new UsageException("--pool runs one command; after --, ':' is an ordinary argument");
        }
        for (Value value : parts.get(0).values()) {
            if (!PoolOptions.concernsPool(value.option())) {
                throw new UsageException(value.origin() + " concerns a job; give it to the jrun inside the pool");
            }
        }
        return new Command.Pool(settings, options, segments(parts), parts.get(0).words());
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
            segments.add(new Segment(new Options(List.of(part.values())), part.words(), part.place()));
        }
        return List.copyOf(segments);
    }
}
