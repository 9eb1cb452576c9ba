package jrun.launcher.options;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Model.CommandSpec;

/** Writes the manual page and the shells' completions under the directory named, laid out as {@code /usr/share} is. */
public final class Manuals {
    private Manuals() {}

    public static void main(String[] args) throws IOException {
        Path share = Path.of(args[0]);
        CommandSpec model = CommandModel.documented();
        write(share.resolve("man/man1/jrun.1"), ManPage.of(model));
        write(share.resolve("bash-completion/completions/jrun"), Completions.bash(model));
        write(share.resolve("zsh/site-functions/_jrun"), Completions.zsh(model));
    }

    private static void write(Path file, String text) throws IOException {
        Files.createDirectories(file.resolveSibling(""));
        Files.writeString(file, text);
    }
}
