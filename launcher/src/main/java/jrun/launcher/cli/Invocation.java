package jrun.launcher.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jrun.os.OsText;

/**
 * Everything about how jrun was called, with text in the form of {@link jrun.os.OsText}.
 *
 * @param directory the working directory, absolute
 * @param javaCommand the absolute name of the launcher's own Java
 * @param home where jrun is installed, if it was started by its command
 */
public record Invocation(
        List<String> arguments,
        Map<String, String> environment,
        String directory,
        String hostName,
        String javaCommand,
        Optional<String> home,
        boolean stdoutIsTerminal) {
    /** The installation that this process was started from. */
    public static Optional<String> ownHome() {
        String home = System.getProperty("jrun.home");
        try {
            return home == null
                    ? Optional.empty()
                    : Optional.of(OsText.name(Path.of(home).toRealPath()));
        } catch (IOException removed) {
            return Optional.empty();
        }
    }

    /** For a job whose output is kept until its end, and so goes to no terminal. */
    public Invocation withArguments(List<String> other) {
        return new Invocation(other, environment, directory, hostName, javaCommand, home, false);
    }

    public Invocation withDirectory(String other) {
        return new Invocation(arguments, environment, other, hostName, javaCommand, home, stdoutIsTerminal);
    }

    public Invocation withEnvironment(Map<String, String> other) {
        return new Invocation(arguments, other, directory, hostName, javaCommand, home, stdoutIsTerminal);
    }

    /** Whether jrun was started as MPJ Express's launcher, which runs classes and passes Java's options on. */
    public static boolean isMpjrun() {
        return "mpjrun.sh".equals(System.getProperty("jrun.name"));
    }
}
