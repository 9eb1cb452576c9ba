package jrun.launcher.cli;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jrun.launcher.text.Text;
import jrun.os.Dialect;
import jrun.os.Release;

/** Puts the command line, its appfile and the defaults together. */
final class CommandReader {
    /** Other launchers let some of these differ between programs, so a second value must not just win. */
    private static final Set<Option> ONE_PER_JOB = EnumSet.of(
            Option.MAP_BY,
            Option.RANK_BY,
            Option.BIND_TO,
            Option.CPU_SET,
            Option.CPUS_PER_RANK,
            Option.GPUS_PER_RANK,
            Option.PER_NODE,
            Option.HYDRA_PER_NODE,
            Option.RANKFILE,
            Option.PREFIX,
            Option.STDIN);

    private CommandReader() {}

    static Command read(Invocation in) throws UsageException {
        return read(WordReader.read(in.arguments(), ""), in);
    }

    static Command read(List<Segment> given, Invocation in) throws UsageException {
        List<Segment> segments = new ArrayList<>(given);
        Options typed = optionsOf(segments);
        if (typed.isOn(Option.HELP)) {
            return new Command.Print(CommandModel.help());
        }
        if (typed.isOn(Option.VERSION)) {
            return new Command.Print(version());
        }
        if (typed.isOn(Option.PRINT_CLASSPATH)) {
            return new Command.PrintClasspath(
                    Defaults.below(typed, in).dialect().orElse(Dialect.OMPI));
        }
        if (typed.isOn(Option.PS) || typed.isOn(Option.STACKS)) {
            return inspection(typed, segments);
        }

        Optional<Value> appfile = typed.last(Option.APPFILE);
        if (appfile.isPresent()) {
            List<Segment> lines = Appfile.read(appfile.get(), segments, in.directory());
            segments.addAll(lines);
            List<Value> common = typed.values();
            typed = optionsOf(segments);
            segments = Appfile.withCommonOptions(lines, common);
        }
        Options options = Defaults.below(typed, in);
        segments = typed.hasAny(Option.HOST_LISTS) ? List.copyOf(segments) : withDefaultHosts(segments, options);
        Settings settings = new SettingsReader(options).read();
        if (options.isOn(Option.DOCTOR)) {
            return new Command.Doctor(settings, options.isOn(Option.JSON), options, segments);
        }
        if (options.isOn(Option.JSON)) {
            throw new UsageException("--json goes with --doctor or --ps");
        }
        if (options.hasAny(SweepOptions.OWN)) {
            return SweepOptions.sweep(new Command.Pool(settings, options, segments, List.of()), typed);
        }
        if (options.isOn(Option.POOL)) {
            return pool(settings, options, segments);
        }
        requireAgreement(segments);
        Optional<String> proof = options.has(Option.HYDRA_RULES) ? Optional.empty() : HydraSpellings.proofIn(typed);
        return new Command.Run(settings, options, withPrograms(segments), proof);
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
    private static List<Segment> withDefaultHosts(List<Segment> segments, Options options) {
        List<Value> hosts = options.all(options.has(Option.HOST) ? Option.HOST : Option.HOSTFILE);
        int first = 0;
        while (first < segments.size() - 1 && segments.get(first).words().isEmpty()) {
            first++;
        }
        List<Segment> completed = new ArrayList<>(segments);
        completed.set(first, segments.get(first).after(hosts.isEmpty() ? hosts : hosts.subList(0, 1)));
        return List.copyOf(completed);
    }

    /** Options may follow the job here, since it is no program. */
    private static Command inspection(Options before, List<Segment> segments) throws UsageException {
        List<String> words = segments.get(0).words();
        List<Segment> rest = WordReader.read(words.subList(Math.min(1, words.size()), words.size()), "");
        Options typed = optionsOf(rest).over(before.values());
        if (segments.size() > 1 || !rest.get(0).words().isEmpty()) {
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

    private static Command pool(Settings settings, Options options, List<Segment> segments) throws UsageException {
        if (segments.size() > 1) {
            throw new UsageException("--pool runs one command; after --, ':' is an ordinary argument");
        }
        for (Value value : segments.get(0).options().values()) {
            if (!PoolOptions.concernsPool(value.option())) {
                throw new UsageException(value.origin() + " concerns a job; give it to the jrun inside the pool");
            }
        }
        return new Command.Pool(settings, options, segments, segments.get(0).words());
    }

    static Options optionsOf(List<Segment> segments) {
        List<Value> values = new ArrayList<>();
        segments.forEach(segment -> values.addAll(segment.options().values()));
        return new Options(values);
    }

    /** The job's own options may stand alone before a colon. */
    private static List<Segment> withPrograms(List<Segment> segments) throws UsageException {
        List<Segment> programs = new ArrayList<>();
        for (Segment segment : segments) {
            if (!segment.words().isEmpty()) {
                programs.add(segment);
            } else if (segments.size() > 1 && segment.options().values().isEmpty()) {
                throw new UsageException("':' must stand between two programs; after --, it is an ordinary argument");
            } else if (segments.size() > 1) {
                for (Value value : segment.options().values()) {
                    if (value.option().scope() == Option.Scope.PROGRAM) {
                        throw new UsageException(value.origin() + " is followed by no program");
                    }
                }
            }
        }
        if (programs.isEmpty()) {
            throw new UsageException("no program to run; try jrun -np 4 app.jar, or see jrun --help");
        }
        return List.copyOf(programs);
    }

    private static void requireAgreement(List<Segment> segments) throws UsageException {
        Map<Option, Value> earlier = new EnumMap<>(Option.class);
        for (Segment segment : segments) {
            for (Option option : ONE_PER_JOB) {
                Value value = segment.options().last(option).orElse(null);
                Value other = value == null ? null : earlier.put(option, value);
                if (value != null && other != null && !other.text().equals(value.text())) {
                    throw value.refusal(
                            "this holds for the whole job, and an earlier program has " + Text.quote(other.text()));
                }
            }
        }
    }
}
