package jrun.daemon.process;

import static jrun.daemon.os.OsText.quote;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import jrun.daemon.command.RankCommand;
import jrun.daemon.os.OsText;
import jrun.daemon.os.Tools;

/**
 * The bash that becomes a rank. {@link ProcessBuilder} would recode arguments and variables, so they arrive as a
 * script on stdin instead, and the rank's own stdin follows.
 */
final class Trampoline {
    /** It greets once it leads a session of its own, and ends quietly if the daemon dies before the script is whole. */
    private static final String PROGRAM = "printf .; read -r n && read -r -N \"$n\" s && eval \"$s\"";

    private Trampoline() {}

    static ProcessBuilder builder() throws IOException {
        return Tools.detachedBash(PROGRAM, "jrun");
    }

    static void awaitGreeting(Process process) throws IOException {
        if (process.getInputStream().read() < 0) {
            throw new IOException("bash ended at once: "
                    + OsText.decode(process.getErrorStream().readNBytes(500)).strip());
        }
    }

    /**
     * Bash would drop or change some variables, and a command line would show their values to other users. So each
     * value is exported under a neutral name, and {@code env} gives it its real one.
     */
    static byte[] script(RankCommand command, String redirections, boolean resetSignals) {
        StringBuilder script = new StringBuilder("cd -- " + quote(command.directory()) + " || exit 125\nexport _=");
        StringBuilder assignments = new StringBuilder("--");
        int index = 0;
        for (Map.Entry<String, String> variable : command.environment().entrySet()) {
            script.append(" v").append(index).append('=').append(quote(variable.getValue()));
            String name = variable.getKey().replace("\\", "\\\\").replace("'", "\\'");
            assignments.append(" '").append(name).append("='${v").append(index).append('}');
            index++;
        }
        script.append("\nexec");
        command.cpus().ifPresent(cpus -> script.append(" taskset -c ").append(quote(cpus)));
        script.append(resetSignals ? " env --default-signal" : " env");
        script.append(" -i -S ").append(quote(assignments.toString()));
        if (command.arguments().get(0).contains("=")) {
            // env would take it for a variable.
            script.append(" \"$(type -P nice)\" -n 0 --");
        }
        for (String argument : command.arguments()) {
            script.append(' ').append(quote(argument));
        }
        script.append(' ').append(redirections);
        byte[] body = OsText.encode(script.toString());
        byte[] length = OsText.encode(body.length + "\n");
        return ByteBuffer.allocate(length.length + body.length)
                .put(length)
                .put(body)
                .array();
    }
}
