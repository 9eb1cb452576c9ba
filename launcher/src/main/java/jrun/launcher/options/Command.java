package jrun.launcher.options;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jrun.net.PortRange;

/** What the user asked jrun to do. */
public sealed interface Command {
    static Command parse(Invocation in) throws UsageException {
        Map<String, String> options = new HashMap<>();
        List<String> words = in.arguments();
        while (words.size() > 1 && words.get(0).startsWith("-")) {
            options.put(words.get(0), words.get(1));
            words = words.subList(2, words.size());
        }
        if (words.isEmpty()) {
            throw new UsageException("no program to run");
        }
        Duration brief = Duration.ofSeconds(5);
        Duration patient = Duration.ofSeconds(30);
        Settings settings = new Settings(
                List.of(),
                List.of(),
                PortRange.ANY,
                List.of(),
                false,
                brief,
                patient,
                patient,
                brief,
                Integer.parseInt(options.getOrDefault("--radix", "64")),
                options.containsKey("--trace") ? Set.of("oob", "rml", "launch") : Set.of(),
                Optional.empty(),
                Optional.empty(),
                List.of(),
                List.of(),
                32,
                Optional.empty(),
                false,
                patient,
                Optional.empty());
        return new Run(settings, options, words);
    }

    /** Print this text on stdout. */
    record Print(String text) implements Command {}

    record PrintClasspath() implements Command {}

    record Run(Settings settings, Map<String, String> options, List<String> words) implements Command {}

    record Doctor(Settings settings, boolean json) implements Command {}
}
