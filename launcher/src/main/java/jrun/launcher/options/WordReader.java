package jrun.launcher.options;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Stack;
import picocli.CommandLine;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.ISetter;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Splits a command line, or a line of an appfile, into each program's options and words.
 *
 * <p>There are hundreds of spellings, and a model of them all would be built for every launch. So picocli's model
 * starts empty: whenever it stops at a word that names an option, that spelling is added and it goes on.
 */
final class WordReader {
    private final String place;
    private final CommandSpec model = CommandSpec.create();
    private final List<Value> values = new ArrayList<>();

    /** What stands between two colons. There may be no words. */
    record Part(List<Value> values, List<String> words) {}

    private WordReader(String place) {
        this.place = place;
        model.interpolateVariables(false)
                .parser()
                .stopAtUnmatched(true)
                .stopAtPositional(true)
                .unmatchedArgumentsAllowed(true)
                .overwrittenOptionsAllowed(true)
                .posixClusteredShortOptionsAllowed(false)
                .allowOptionsAsOptionParameters(true)
                .expandAtFiles(false)
                // No argument can hold a NUL, so picocli leaves "--" for this class to see.
                .endOfOptionsDelimiter("\0");
    }

    /** @param place what messages begin with: nothing, or a file and line */
    static List<Part> read(List<String> words, String place) throws UsageException {
        WordReader reader = new WordReader(place);
        List<Part> parts = new ArrayList<>();
        List<String> rest = words;
        while (true) {
            reader.values.clear();
            rest = reader.readOptions(rest);
            boolean literal = !rest.isEmpty() && rest.get(0).equals("--");
            int colon = literal ? -1 : rest.indexOf(":");
            List<String> program = rest.subList(literal ? 1 : 0, colon < 0 ? rest.size() : colon);
            parts.add(new Part(Aliases.resolve(reader.values), List.copyOf(program)));
            if (colon < 0) {
                return parts;
            }
            rest = rest.subList(colon + 1, rest.size());
        }
    }

    /** Returns the words after the options. */
    private List<String> readOptions(List<String> words) throws UsageException {
        List<String> rest = words;
        while (!rest.isEmpty() && rest.get(0).startsWith("-") && !rest.get(0).equals("--")) {
            String word = rest.get(0);
            if (word.length() > 2 && (word.startsWith("-J") || word.startsWith("-D"))) {
                Option option = word.startsWith("-J") ? Option.JVM_OPTION : Option.PROPERTY;
                values.add(new Value(option, place + word.substring(0, 2), List.of(word.substring(2))));
                rest = rest.subList(1, rest.size());
            } else {
                learn(word);
                rest = parse(rest);
            }
        }
        return rest;
    }

    private void learn(String word) throws UsageException {
        String spelling = word.split("=", 2)[0];
        Optional<Option> option = Spellings.find(spelling);
        if (option.isEmpty()) {
            throw new UsageException(place + Spellings.objection(word));
        }
        if (model.optionsMap().containsKey(spelling)) {
            return;
        }
        Recorder recorder = new Recorder(option.get(), place + spelling);
        OptionSpec.Builder spec = CommandModel.describe(option.get(), spelling).hasInitialValue(false);
        if (option.get().labels().size() == 2) {
            spec.parameterConsumer((rest, argument, command) -> recorder.takePair(rest, (OptionSpec) argument));
        } else if (option.get().labels().isEmpty()) {
            spec.preprocessor(
                    (rest, command, argument, info) -> "=".equals(info.get("separator")) && recorder.takeSwitch(rest));
        }
        model.addOption(spec.setter(recorder).build());
    }

    private List<String> parse(List<String> words) throws UsageException {
        try {
            CommandLine parser = model.commandLine() == null ? new CommandLine(model) : model.commandLine();
            int unread =
                    parser.parseArgs(words.toArray(new String[0])).unmatched().size();
            return words.subList(words.size() - unread, words.size());
        } catch (MissingParameterException e) {
            OptionSpec option = (OptionSpec) e.getMissing().get(0);
            throw new UsageException(place + option.longestName() + " must be followed by " + option.paramLabel());
        }
    }

    /** Keeps each use of one spelling, where picocli would keep the last. */
    private final class Recorder implements ISetter {
        private final Option option;
        private final String origin;

        Recorder(Option option, String origin) {
            this.option = option;
            this.origin = origin;
        }

        @Override
        public <T> T set(T value) {
            values.add(new Value(option, origin, List.of(String.valueOf(value))));
            return value;
        }

        /** Takes the value of {@code --flag=false}. Were it optional, picocli would take a program {@code true}. */
        @SuppressWarnings("JdkObsolete") // The stack is picocli's.
        boolean takeSwitch(Stack<String> rest) {
            set(rest.pop());
            return true;
        }

        /** Takes {@code NAME VALUE}, or {@code NAME=VALUE}. */
        @SuppressWarnings("JdkObsolete") // The stack is picocli's.
        void takePair(Stack<String> rest, OptionSpec spec) {
            List<String> pair = new ArrayList<>();
            if (!rest.isEmpty()) {
                pair.addAll(List.of(rest.pop().split("=", 2)));
            }
            if (pair.size() == 1 && !rest.isEmpty()) {
                pair.add(rest.pop());
            }
            if (pair.size() < 2) {
                throw new MissingParameterException(model.commandLine(), spec, origin);
            }
            values.add(new Value(option, origin, List.copyOf(pair)));
        }
    }
}
