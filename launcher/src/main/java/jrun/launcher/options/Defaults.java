package jrun.launcher.options;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import jrun.daemon.command.Inheritance;
import jrun.daemon.os.OsText;
import jrun.daemon.spec.JobSpec;
import jrun.launcher.options.TextFile.Line;

/** What holds where the command line is silent. */
final class Defaults {
    private static final String OWN_PREFIX = "JRUN_OPT_";
    private static final int MCA_PREFIX_LENGTH = "OMPI_MCA_".length();

    private Defaults() {}

    /** All sources, from what was typed to the weakest. */
    static List<List<Value>> below(List<Value> typed, Invocation in) throws UsageException {
        List<List<Value>> sources = new ArrayList<>(ofVariables(in));
        sources.add(file(usersFile(in), in));
        sources.addAll(LauncherFiles.read(in, !HydraSpellings.meanHydra(typed)));
        if (in.home().isPresent()) {
            sources.add(file(in.home().get() + "/etc/jrun.properties", in));
        }
        List<List<Value>> all = new ArrayList<>(List.of(typed));
        for (List<Value> source : sources) {
            all.add(withHostsThatApply(Rivals.withoutOverridden(source, new Options(all)), typed, in));
        }
        return all;
    }

    /** A list of hosts that was set for all jobs yields to an allocation, and Hydra's to Open MPI's options. */
    private static List<Value> withHostsThatApply(List<Value> source, List<Value> typed, Invocation in) {
        boolean allocated =
                Inheritance.isScheduled(in.environment()) || in.environment().containsKey(JobSpec.UNSET_VARIABLE);
        List<Value> kept = new ArrayList<>(source);
        for (Value hosts : source) {
            if (hosts.option() == Option.HOST || hosts.option() == Option.HOSTFILE) {
                boolean misplaced = hosts.origin().contains("HYDRA_") && HydraSpellings.meanOpenMpi(typed);
                if (allocated || misplaced) {
                    kept.removeIf(value -> value.origin().equals(hosts.origin()));
                    kept.add(hosts.ignored(
                            allocated
                                    ? "the hosts come from the allocation; to choose among them, use"
                                            + " --hostfile or --host"
                                    : "it is Hydra's, and the command line is Open MPI's; use --hostfile or --host"));
                }
            }
        }
        return kept;
    }

    /** The strongest source first. */
    static List<List<Value>> ofVariables(Invocation in) throws UsageException {
        List<Value> own = new ArrayList<>();
        List<Value> others = new ArrayList<>();
        List<Value> hydras = new ArrayList<>();
        for (Map.Entry<String, String> variable : new TreeMap<>(in.environment()).entrySet()) {
            String name = variable.getKey();
            if (variable.getValue().isBlank()) {
                continue;
            }
            List<String> text = List.of(variable.getValue());
            if (name.startsWith(OWN_PREFIX)) {
                own.add(new Value(setting(name.substring(OWN_PREFIX.length()), name + ": "), name, text));
            } else {
                others.addAll(ofOtherLaunchers(name, text));
                hydras.addAll(HydraVariables.meaning(name, variable.getValue(), in.environment()));
            }
        }
        return List.of(own, others, hydras);
    }

    private static List<Value> ofOtherLaunchers(String name, List<String> text) throws UsageException {
        if (name.startsWith("OMPI_MCA_") || name.startsWith("PRTE_MCA_")) {
            return McaParameters.ofDefault(name.substring(MCA_PREFIX_LENGTH), new Value(Option.MCA, name, text));
        }
        return switch (name) {
            case "MPIEXEC_TIMEOUT" -> List.of(new Value(Option.TIMEOUT, name, text));
            case "MPIEXEC_PORT_RANGE" -> List.of(new Value(Option.OOB_PORTS, name, text));
            case "HYDRA_LAUNCHER_EXTRA_ARGS" -> List.of(new Value(Option.AGENT_ARGUMENTS, name, text));
            default -> List.of();
        };
    }

    private static String usersFile(Invocation in) {
        String config = in.environment().getOrDefault("XDG_CONFIG_HOME", "");
        if (!config.startsWith("/")) {
            config = in.environment().getOrDefault("HOME", "") + "/.config";
        }
        return OsText.resolve(in.directory(), config + "/jrun/jrun.properties");
    }

    private static List<Value> file(String name, Invocation in) throws UsageException {
        Awaited.note(name);
        if (!Files.exists(OsText.path(name))) {
            return List.of();
        }
        return properties(TextFile.read("the settings in", name, in.directory(), TextFile.Comments.HASH));
    }

    static List<Value> properties(List<Line> lines) throws UsageException {
        Map<Option, Value> values = new EnumMap<>(Option.class);
        for (Iterator<Line> rest = lines.iterator(); rest.hasNext(); ) {
            Line line = rest.next();
            StringBuilder entry = new StringBuilder(line.text().startsWith(";") ? "" : line.text());
            while (continues(entry) && rest.hasNext()) {
                entry.append('\n').append(rest.next().text());
            }
            Properties one = load(line, entry.toString());
            for (String key : one.stringPropertyNames()) {
                Option option = setting(key, line.at() + ": ");
                String text = unquoted(one.getProperty(key));
                if (text.isEmpty() && option.labels().isEmpty()) {
                    throw line.refusal(key + " needs a value: write " + key + "=true");
                }
                Value value = new Value(option, line.at() + ": " + key, List.of(text));
                Value earlier = text.isEmpty() ? null : values.put(option, value);
                if (earlier != null && !earlier.text().equals(text)) {
                    throw value.refusal("it is already set to something else, at " + earlier.origin());
                }
            }
        }
        return List.copyOf(values.values());
    }

    private static boolean continues(CharSequence entry) {
        int backslashes = 0;
        while (backslashes < entry.length() && entry.charAt(entry.length() - 1 - backslashes) == '\\') {
            backslashes++;
        }
        return backslashes % 2 == 1;
    }

    /** An entry at a time, since {@link Properties} keeps neither line numbers nor repeats. */
    private static Properties load(Line line, String entry) throws UsageException {
        Properties one = new Properties();
        try {
            one.load(new StringReader(entry));
        } catch (IOException | IllegalArgumentException e) {
            throw line.refusal("\\u must be followed by four hexadecimal digits; a backslash is written \\\\");
        }
        if (one.toString().indexOf(0) >= 0) {
            throw line.refusal("a setting cannot hold a NUL");
        }
        return one;
    }

    static String unquoted(String text) {
        boolean quoted = (text.startsWith("\"") || text.startsWith("'"))
                && text.length() > 1
                && text.indexOf(text.charAt(0), 1) == text.length() - 1;
        return quoted ? text.substring(1, text.length() - 1) : text;
    }

    private static Option setting(String key, String place) throws UsageException {
        String name = Spellings.withoutDashes(key)
                .toLowerCase(Locale.ROOT)
                .replace('_', '-')
                .replace('.', '-');
        Optional<Option> option = Spellings.find(name);
        if (option.isPresent() && option.get().scope() == Option.Scope.SETTING) {
            return option.get();
        }
        if (option.isPresent()) {
            throw new UsageException(place + Spellings.usual(name) + " can be given only on the command line");
        }
        List<String> names = new ArrayList<>();
        for (Option known : Option.values()) {
            if (known.scope() == Option.Scope.SETTING) {
                names.add(known.names().get(0));
            }
        }
        throw new UsageException(place + "unknown setting " + Text.quote(key) + "; "
                + Text.nearest(name, names)
                        .map(near -> "did you mean " + near + "?")
                        .orElse("docs/usage.md lists them"));
    }
}
