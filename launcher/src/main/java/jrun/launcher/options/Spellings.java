package jrun.launcher.options;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Which option a word names, and what to say about one that names none. */
final class Spellings {
    private static final Map<String, Option> BY_NAME = byName();

    private Spellings() {}

    /** Any name takes one dash or two, and all but single letters take any case. */
    static Optional<Option> find(String spelling) {
        String name = withoutDashes(spelling);
        return Optional.ofNullable(BY_NAME.get(name.length() == 1 ? name : name.toLowerCase(Locale.ROOT)));
    }

    static String withoutDashes(String spelling) {
        return spelling.substring(spelling.startsWith("--") ? 2 : spelling.startsWith("-") ? 1 : 0);
    }

    /** With as many dashes as the manual gives it. */
    static String usual(String name) {
        return (name.length() == 1 || List.of("np", "cp", "rf", "gx").contains(name) ? "-" : "--") + name;
    }

    static String objection(String word) {
        String spelling = word.split("=", 2)[0];
        String name = withoutDashes(spelling);
        Optional<String> refusal = Refusals.advice(name.toLowerCase(Locale.ROOT));
        if (refusal.isPresent()) {
            return spelling + " is not supported: " + refusal.get();
        }
        return "unknown option " + Text.quote(spelling) + "; " + hint(word, name);
    }

    private static String hint(String word, String name) {
        if (isForTheJvm(word)) {
            return "to give it to the ranks' JVMs, write -J" + word;
        }
        int digits = name.length();
        while (digits > 0 && Text.isDigit(name.charAt(digits - 1))) {
            digits--;
        }
        if (digits < name.length() && find(name.substring(0, digits)).isPresent()) {
            return "did you mean " + usual(name.substring(0, digits)) + " " + name.substring(digits) + "?";
        }
        List<String> names = new ArrayList<>(BY_NAME.keySet());
        names.removeIf(known -> known.length() == 1);
        return Text.nearest(name, names)
                .map(near -> "did you mean " + usual(near) + "?")
                .orElse("see jrun --help");
    }

    private static boolean isForTheJvm(String word) {
        return List.of("-ea", "-da", "-server", "--enable-preview").contains(word)
                || List.of("-X", "-javaagent", "-agentlib", "--add-").stream().anyMatch(word::startsWith);
    }

    private static Map<String, Option> byName() {
        Map<String, Option> byName = new LinkedHashMap<>();
        for (Option option : Option.values()) {
            for (String name : option.names()) {
                byName.put(name, option);
            }
        }
        return byName;
    }
}
