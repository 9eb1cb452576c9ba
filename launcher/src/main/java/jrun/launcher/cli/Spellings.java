package jrun.launcher.cli;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import jrun.launcher.text.Text;

/** Any name takes one dash or two, and all but single letters take any case. The model knows one form of each. */
final class Spellings {
    private static final int ALIKE_LETTERS = 3;

    /** Options that can only be meant for a JVM. MPJ Express's mpjrun.sh passes them on. */
    private static final String OF_JAVA =
            "(?s)-ea|-da|-server|--enable-preview|(-X|-verbose:|-javaagent|-agentlib|--add-).*";

    private static final Map<String, Option> BY_NAME = new LinkedHashMap<>();

    static {
        List.of(Option.values()).forEach(option -> option.names().forEach(name -> BY_NAME.put(name, option)));
    }

    private Spellings() {}

    static Optional<Option> find(String name) {
        return Optional.ofNullable(BY_NAME.get(bare(name)));
    }

    /** The forms that the model knows. */
    static String[] of(Option option) {
        List<String> names = new ArrayList<>(option.names());
        names.replaceAll(Spellings::usual);
        return names.toArray(new String[0]);
    }

    /** {@code --NP=4} becomes {@code -np=4}, and {@code -Dk=v} becomes {@code -D=k=v}. */
    static String forModel(String word) {
        if (Invocation.isMpjrun() && word.matches(OF_JAVA)) {
            return "-J=" + word;
        }
        String name = nameIn(word);
        String value = (isForJava(word) && word.length() > 2 ? "=" : "") + word.substring(name.length());
        return word.startsWith("-") ? usual(bare(name)) + value : word;
    }

    /** Without the value that may be attached to it. */
    static String nameIn(String word) {
        return isForJava(word) ? word.substring(0, 2) : word.split("=", 2)[0];
    }

    private static boolean isForJava(String word) {
        return word.startsWith("-J") || word.startsWith("-D");
    }

    /** Without its dashes, and in lower case unless it is one letter. */
    static String bare(String spelling) {
        String name = withoutDashes(spelling);
        return name.length() == 1 ? name : name.toLowerCase(Locale.ROOT);
    }

    static String withoutDashes(String spelling) {
        return spelling.substring(spelling.startsWith("--") ? 2 : spelling.startsWith("-") ? 1 : 0);
    }

    /** With as many dashes as the manual gives it. */
    static String usual(String name) {
        return (name.length() == 1 || List.of("np", "cp", "rf", "gx").contains(name) ? "-" : "--") + name;
    }

    /** What to say about a word that names no option. */
    static String refusal(String word) {
        String spelling = nameIn(word);
        return Refusals.advice(bare(spelling))
                .map(advice -> spelling + " is not supported: " + advice)
                .orElseGet(() -> "unknown option " + Text.quote(spelling) + "; " + hint(word, withoutDashes(spelling)));
    }

    private static String hint(String word, String name) {
        if (word.matches(OF_JAVA)) {
            return "to give it to the ranks' JVMs, write -J" + word;
        }
        String stem = name.replaceFirst("[0-9]+$", "");
        if (!stem.equals(name) && find(stem).isPresent()) {
            return "did you mean " + usual(stem) + " " + name.substring(stem.length()) + "?";
        }
        List<String> names =
                BY_NAME.keySet().stream().filter(known -> known.length() > 1).toList();
        // picocli goes by the first two letters alone, so a slip of the finger is looked for first.
        List<String> alike = CommandModel.suggestions(name).stream()
                .filter(known -> withoutDashes(known).regionMatches(0, name, 0, ALIKE_LETTERS))
                .toList();
        String more = alike.isEmpty() ? "" : "\n  these begin alike: " + String.join(", ", alike);
        return Text.nearest(name, names)
                .map(near -> "did you mean " + usual(near) + "?")
                .orElse("see jrun --help" + more);
    }
}
