package jrun.launcher.options;

import java.util.List;
import java.util.Map;

/**
 * Everything about how jrun was called, with text in the form of {@link jrun.daemon.os.OsText}.
 *
 * @param directory the working directory, absolute
 * @param javaCommand the absolute name of the launcher's own Java
 */
public record Invocation(
        List<String> arguments,
        Map<String, String> environment,
        String directory,
        String hostName,
        String javaCommand,
        boolean stdoutIsTerminal) {

    public Invocation withEnvironment(Map<String, String> other) {
        return new Invocation(arguments, other, directory, hostName, javaCommand, stdoutIsTerminal);
    }
}
