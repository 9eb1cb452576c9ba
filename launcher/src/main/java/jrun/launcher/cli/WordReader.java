package jrun.launcher.cli;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.Stack;
import jrun.launcher.text.Text;
import picocli.CommandLine;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;

/**
 * Splits a command line, or a line of an appfile, into each program's options and words. picocli parses the options.
 * Odd spellings are put right one option ahead of it, since only then is a word known not to be a value.
 */
@SuppressWarnings("JdkObsolete") // The Stack is picocli's.
final class WordReader {
    private final CommandLine parser;
    private final List<Use> uses = new ArrayList<>();
    private String typed = "";

    /** @param from where its values begin, among those of all uses of the option */
    private record Use(ArgSpec spec, String name, int from) {
        Value value(String place) {
            List<String> words =
                    spec.stringValues().subList(from, from + spec.arity().max());
            return new Value((Option) spec.userObject(), place + name, List.copyOf(words));
        }
    }

    /** A parser holds the state of a parse, so each line has its own, and threads share none. */
    private WordReader(List<String> words) {
        Set<Option> named = EnumSet.noneOf(Option.class);
        words.forEach(word ->
                Spellings.find(Spellings.nameIn(Spellings.forModel(word))).ifPresent(named::add));
        parser = CommandModel.parser(named, this::beforeValues);
    }

    /** @param place what messages begin with: nothing, or a file and line */
    static List<Segment> read(List<String> words, String place) throws UsageException {
        List<Segment> segments = new ArrayList<>();
        WordReader reader = new WordReader(words);
        for (List<String> unread = words; ; ) {
            Segment segment = reader.parse(unread, place);
            List<String> rest = segment.words();
            boolean literal = !rest.isEmpty() && rest.get(0).equals("--");
            int colon = literal ? -1 : rest.indexOf(":");
            List<String> program = rest.subList(literal ? 1 : 0, colon < 0 ? rest.size() : colon);
            segments.add(new Segment(segment.options(), List.copyOf(program), place));
            if (colon < 0) {
                return segments;
            }
            unread = rest.subList(colon + 1, rest.size());
        }
    }

    /** The leading options, and all the words after them. */
    private Segment parse(List<String> words, String place) throws UsageException {
        uses.clear();
        String[] arguments = words.toArray(new String[0]);
        if (arguments.length > 0) {
            arguments[0] = respell(arguments[0]);
        }
        int unmatched;
        try {
            unmatched = parser.parseArgs(arguments).unmatched().size();
        } catch (MissingParameterException e) {
            Use last = uses.get(uses.size() - 1);
            List<String> labels = ((Option) last.spec().userObject()).labels();
            throw new UsageException(place + last.name() + " must be followed by " + String.join(" ", labels));
        } catch (ParameterException e) {
            throw new UsageException(place + e.getMessage());
        }
        if (unmatched > 0 && typed.startsWith("-") && !typed.equals("--")) {
            throw new UsageException(place + Spellings.refusal(typed));
        }
        List<Value> values = new ArrayList<>();
        uses.forEach(use -> values.add(use.value(place)));
        return new Segment(
                new Options(Aliases.resolve(values)), words.subList(words.size() - unmatched, words.size()), place);
    }

    /** picocli has matched an option, and is about to take its values from the top of {@code rest}. */
    private boolean beforeValues(Stack<String> rest, CommandSpec model, ArgSpec spec, Map<String, Object> info) {
        uses.add(new Use(spec, Spellings.nameIn(typed), spec.stringValues().size()));
        int count = ((Option) spec.userObject()).labels().size();
        String next = rest.isEmpty() ? "" : rest.peek();
        if (typed.equals("-d") && Text.number(next) > 0) {
            throw new ParameterException(
                    parser, "-d " + next + ", as Cray's depth, is not supported: " + Refusals.FOR_DEPTH);
        } else if (count == 0 && !typed.contains("=")) {
            rest.push("true");
        } else if (count == 2 && next.contains("=")) {
            String[] pair = rest.pop().split("=", 2);
            rest.addAll(List.of(pair[1], pair[0]));
        }
        int following = rest.size() - spec.arity().max() - 1;
        if (following >= 0) {
            rest.set(following, respell(rest.get(following)));
        }
        return false;
    }

    /** Messages name an option as it was typed. */
    private String respell(String word) {
        typed = word;
        return Spellings.forModel(word);
    }
}
