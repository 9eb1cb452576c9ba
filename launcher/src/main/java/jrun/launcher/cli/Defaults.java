package jrun.launcher.cli;

import static jrun.launcher.cli.TextFile.Comments.HASH;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Stream;
import jrun.launcher.cli.TextFile.Line;
import jrun.launcher.text.Text;
import jrun.os.OsText;

/** What holds where the command line is silent. */
final class Defaults {
    private static final String OWN_PREFIX = "JRUN_OPT_";

    /** Kubeflow's mpi-operator sets it in all its pods. */
    private static final String OPERATOR_ROLE = "K_MPI_JOB_ROLE";

    private static final int MCA_PREFIX_LENGTH = "OMPI_MCA_".length();

    /** These are as strong as Open MPI's parameters, and so beat the rest of Hydra's variables. */
    private static final Map<String, Option> BESIDE_MCA = Map.of(
            "MPIEXEC_TIMEOUT", Option.TIMEOUT,
            "MPIEXEC_UNIVERSE_SIZE", Option.UNIVERSE_SIZE,
            "MPIEXEC_PORT_RANGE", Option.OOB_PORTS,
            "HYDRA_LAUNCHER_EXTRA_ARGS", Option.AGENT_ARGUMENTS);

    private Defaults() {}

    /** What was typed, with the variables and files below it. */
    static Options below(Options typed, Invocation in) throws UsageException {
        List<List<Value>> sources = new ArrayList<>(ofVariables(in));
        sources.add(properties(TextFile.settings(usersFile(in), HASH)));
        sources.addAll(LauncherFiles.read(in, !HydraSpellings.meanHydra(typed)));
        if (in.home().isPresent()) {
            sources.add(properties(TextFile.settings(in.home().get() + "/etc/jrun.properties", HASH)));
        }
        return Overrides.merge(typed, sources, in);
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
            } else if (name.startsWith("OMPI_MCA_") || name.startsWith("PRTE_MCA_")) {
                Value parameter = new Value(Option.MCA, name, text);
                others.addAll(McaParameters.ofDefault(name.substring(MCA_PREFIX_LENGTH), parameter));
            } else if (name.equals(OPERATOR_ROLE)) {
                // Its launcher starts before its workers do.
                hydras.add(new Value(
                        Option.WAIT_FOR_HOSTS, name, List.of(SettingsReader.WAIT_FOR_PODS.toSeconds() + "s")));
            } else if (name.equals("I_MPI_PERHOST") && in.environment().containsKey(OPERATOR_ROLE)) {
                hydras.add(new Value(Option.DEFAULT_SLOTS, name, text));
            } else if (BESIDE_MCA.containsKey(name)) {
                others.add(new Value(BESIDE_MCA.get(name), name, text));
            } else {
                hydras.addAll(HydraVariables.meaning(name, variable.getValue(), in.environment()));
            }
        }
        return List.of(own, others, hydras);
    }

    private static String usersFile(Invocation in) {
        String config = in.environment().getOrDefault("XDG_CONFIG_HOME", "");
        if (!config.startsWith("/")) {
            config = in.environment().getOrDefault("HOME", "") + "/.config";
        }
        return OsText.resolve(in.directory(), config + "/jrun/jrun.properties");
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
                Value value = line.value(option, key, text);
                Value earlier = text.isEmpty() ? null : values.put(option, value);
                if (earlier != null && !earlier.text().equals(text)) {
                    throw value.refusal("it is already set to something else, at " + earlier.origin());
                }
            }
        }
        return List.copyOf(values.values());
    }

    /** Whether it ends in a backslash that is not itself escaped. */
    private static boolean continues(CharSequence entry) {
        return entry.toString().replace("\\\\", "").endsWith("\\");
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
        List<String> names = Stream.of(Option.values())
                .filter(known -> known.scope() == Option.Scope.SETTING)
                .map(known -> known.names().get(0))
                .toList();
        throw new UsageException(place + "unknown setting " + Text.quote(key) + "; "
                + Text.nearest(name, names)
                        .map(near -> "did you mean " + near + "?")
                        .orElse("docs/usage.md lists them"));
    }
}
