package jrun.launcher.cli;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgGroupSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.UnmatchedArgumentException;

/** jrun as a picocli command. It parses, and the help, the manual page and the completions are views of it. */
final class CommandModel {
    private static final int WIDTH = 80;
    private static final int NAMES_WIDTH = 28;

    private CommandModel() {}

    /**
     * It stops at the first word that is no option. Every option has a value: a flag's is true or false.
     *
     * @param options those that it is to know; all of them would cost a launch a tenth of its time
     */
    static CommandLine parser(Set<Option> options, IParameterPreprocessor beforeValues) {
        // Values stay text, and picocli would search for converters and for Groovy by reflection.
        System.setProperty("picocli.converters.excludes", ".*");
        System.setProperty("picocli.disable.closures", "true");
        CommandSpec model = CommandSpec.create().name("jrun").interpolateVariables(false);
        model.parser()
                .expandAtFiles(false)
                .trimQuotes(false)
                .posixClusteredShortOptionsAllowed(false)
                .abbreviatedOptionsAllowed(false)
                .allowOptionsAsOptionParameters(true)
                .overwrittenOptionsAllowed(true)
                .endOfOptionsDelimiter("\0") // No word holds this, and picocli would refuse -- as a value.
                .stopAtUnmatched(true)
                .unmatchedArgumentsAllowed(true);
        options.forEach(option ->
                model.addOption(spec(option).preprocessor(beforeValues).build()));
        return new CommandLine(model);
    }

    private static OptionSpec.Builder spec(Option option) {
        boolean pair = option.labels().size() == 2;
        return OptionSpec.builder(Spellings.of(option))
                .userObject(option)
                .type(pair ? String[].class : String.class)
                .arity(pair ? "2" : "1")
                .hidden(option.entry().map(Topic.Entry::rare).orElse(true));
    }

    /** picocli's suggestions for a name that is unknown. */
    static List<String> suggestions(String name) {
        CommandLine all = parser(EnumSet.complementOf(EnumSet.of(Option.IGNORED)), (rest, model, spec, info) -> false);
        return new UnmatchedArgumentException(all, List.of("--" + name)).getSuggestions();
    }

    static String help() {
        return documented(UnaryOperator.identity()).getUsageMessage(Ansi.OFF);
    }

    /** The options that have a description, by topic, and each with only its usual names. */
    static CommandLine documented(UnaryOperator<OptionSpec.Builder> adjust) {
        CommandSpec view = CommandSpec.create().name("jrun");
        view.parser().separator(" ");
        view.usageMessage()
                .width(WIDTH)
                .longOptionsMaxWidth(NAMES_WIDTH)
                .sortOptions(false)
                .customSynopsis("jrun [options] app.jar|App.java|program [args] [: more programs]")
                .footer("More in man jrun and docs/usage.md; mpirun's options in docs/mpirun.md.");
        for (Topic topic : Topic.values()) {
            ArgGroupSpec.Builder group = ArgGroupSpec.builder().validate(false).heading(topic.heading + ":%n");
            for (Option option : Option.values()) {
                option.entry()
                        .filter(entry -> entry.topic() == topic)
                        .map(entry -> adjust.apply(shown(option).description(entry.description())))
                        .ifPresent(shown -> group.addArg(shown.build()));
            }
            view.addArgGroup(group.build());
        }
        return new CommandLine(view);
    }

    private static OptionSpec.Builder shown(Option option) {
        OptionSpec.Builder shown = spec(option).paramLabel(String.join(" ", option.labels()));
        if (option.labels().isEmpty()) {
            shown.type(boolean.class).auxiliaryTypes(boolean.class).arity("0");
        }
        return switch (option) {
            case HOST -> shown.names("-H", "--host");
            case PER_NODE -> shown.names("-N", "--npernode");
            case HELP -> shown.names("-h", "--help");
            default -> shown.names(shown.names()[0]);
        };
    }
}
