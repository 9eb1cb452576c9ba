package jrun.launcher.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jrun.launcher.text.Text;
import jrun.os.Release;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.OptionSpec;

/** Writes the manual page and the shells' completions under the directory named, laid out as {@code /usr/share} is. */
public final class Manuals {
    /** What man leaves of 80 columns. */
    private static final int PAGE_WIDTH = 72;

    private Manuals() {}

    public static void main(String[] args) throws IOException {
        Path share = Path.of(args[0]);
        String completion = completion();
        write(share.resolve("man/man1/jrun.1"), page());
        write(share.resolve("bash-completion/completions/jrun"), completion);
        // zsh runs this file on the first Tab, which it must then answer too.
        write(
                share.resolve("zsh/site-functions/_jrun"),
                "#compdef jrun\n" + completion + "_bash_complete -o default -F _jrun_words\n");
    }

    private static String page() throws IOException {
        CommandLine all = CommandModel.documented(option -> option.hidden(false));
        all.setUsageHelpWidth(PAGE_WIDTH).setColorScheme(Help.defaultColorScheme(Help.Ansi.OFF));
        String options = all.getHelp().optionListGroupSections().strip();
        return template("jrun.1")
                .replace("@VERSION@", Release.version())
                .replace("@OPTIONS@", options.replace("-", "\\-").replaceAll("(?m)^(\\S.*):$", ".SS $1"));
    }

    /** For both shells. */
    private static String completion() throws IOException {
        String valued = Stream.of(Option.values())
                .filter(option -> !option.labels().isEmpty())
                .flatMap(option -> Stream.of(Spellings.of(option)))
                .collect(Collectors.joining("|"));
        String script = AutoComplete.bash("jrun", CommandModel.documented(Manuals::withChoices));
        return template("completion").replace("@VALUED@", valued).replace("@PICOCLI@", script);
    }

    private static OptionSpec.Builder withChoices(OptionSpec.Builder spec) {
        Option option = (Option) spec.userObject();
        String choices = switch (option) {
            case MAP_BY -> "slot node seq core numa socket ppr:1:node ppr:1:socket";
            case RANK_BY -> "slot node fill span core numa socket";
            case BIND_TO -> "none hwthread core l2cache l3cache numa socket";
            case STDIN -> "0 all none";
            case LAUNCHER -> "ssh slurm fork";
            case SCHEDULER -> "slurm pbs lsf sge none";
            case TRACE -> "oob rml launch all";
            default -> "";
        };
        // picocli keeps the choices in a variable that is named after the label.
        spec.hidden(false).paramLabel(option.name());
        return choices.isEmpty() ? spec : spec.completionCandidates(Text.words(choices));
    }

    private static String template(String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(Manuals.class.getResourceAsStream(name))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private static void write(Path file, String text) throws IOException {
        Files.createDirectories(file.resolveSibling(""));
        Files.writeString(file, text);
    }
}
