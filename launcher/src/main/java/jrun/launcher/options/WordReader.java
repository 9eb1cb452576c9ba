package jrun.launcher.options;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Splits a command line, or a line of an appfile, into each program's options and words.
 *
 * <p>picocli has the model for the help, the manual and the completions, but does not parse: even with a model of only
 * the options in use, that cost every launch as much as starting the JVM.
 */
final class WordReader {
    private final List<String> words;
    private final String place;
    private int next;

    /** What stands between two colons. There may be no words. */
    record Part(List<Value> values, List<String> words, String place) {}

    private WordReader(List<String> words, String place) {
        this.words = words;
        this.place = place;
    }

    /** @param place what messages begin with: nothing, or a file and line */
    static List<Part> read(List<String> words, String place) throws UsageException {
        return new WordReader(words, place).readParts();
    }

    private List<Part> readParts() throws UsageException {
        List<Part> parts = new ArrayList<>();
        while (true) {
            List<Value> values = new ArrayList<>();
            while (next < words.size()
                    && words.get(next).startsWith("-")
                    && !words.get(next).equals("--")) {
                values.add(readOption(words.get(next++)));
            }
            List<String> rest = words.subList(next, words.size());
            boolean literal = !rest.isEmpty() && rest.get(0).equals("--");
            int colon = literal ? -1 : rest.indexOf(":");
            List<String> program = rest.subList(literal ? 1 : 0, colon < 0 ? rest.size() : colon);
            parts.add(new Part(Aliases.resolve(values), List.copyOf(program), place));
            if (colon < 0) {
                return parts;
            }
            next += colon + 1;
        }
    }

    private Value readOption(String word) throws UsageException {
        if (word.length() > 2 && (word.startsWith("-J") || word.startsWith("-D"))) {
            Option option = word.startsWith("-J") ? Option.JVM_OPTION : Option.PROPERTY;
            return new Value(option, place + word.substring(0, 2), List.of(word.substring(2)));
        }
        String[] spellingAndValue = word.split("=", 2);
        Optional<Option> found = Spellings.find(spellingAndValue[0]);
        if (found.isEmpty()) {
            throw new UsageException(place + Spellings.objection(word));
        }
        Option option = found.get();
        String origin = place + spellingAndValue[0];
        if (word.equals("-d") && next < words.size() && Text.number(words.get(next)) > 0) {
            throw new UsageException(
                    origin + " " + words.get(next) + ", as Cray's depth, is not supported: " + Refusals.FOR_DEPTH);
        }
        boolean attached = spellingAndValue.length == 2;
        if (option.labels().isEmpty()) {
            return new Value(option, origin, List.of(attached ? spellingAndValue[1] : "true"));
        }
        String first = attached ? spellingAndValue[1] : readValue(option, origin);
        if (option.labels().size() == 1) {
            return new Value(option, origin, List.of(first));
        }
        // NAME VALUE, or NAME=VALUE.
        String[] pair = first.split("=", 2);
        return new Value(option, origin, List.of(pair[0], pair.length == 2 ? pair[1] : readValue(option, origin)));
    }

    private String readValue(Option option, String origin) throws UsageException {
        if (next == words.size()) {
            throw new UsageException(origin + " must be followed by " + String.join(" ", option.labels()));
        }
        return words.get(next++);
    }
}
