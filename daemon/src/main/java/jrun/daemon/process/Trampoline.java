package jrun.daemon.process;

import static jrun.daemon.os.OsText.quote;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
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

    private final ProcessBuilder builder = Tools.detachedBash(PROGRAM, "jrun");

    /** By name. A job's ranks differ in few variables, and spelling them all out takes longer than starting bash. */
    private final Map<String, Spelling> spellings = new HashMap<>();

    /**
     * Bash would drop or change some variables, and a command line would show their values to other users. So each
     * value is exported under a neutral name, and {@code env} gives it its real one.
     */
    private record Spelling(int number, String value, String export, String renaming) {
        static Spelling of(int number, String name, String value) {
            String neutral = "v" + number;
            String escaped = name.replace("\\", "\\\\").replace("'", "\\'");
            return new Spelling(
                    number, value, " " + neutral + "=" + quote(value), quote(" '" + escaped + "='${" + neutral + "}"));
        }
    }

    Trampoline() throws IOException {}

    Process start() throws IOException {
        return builder.start();
    }

    static void awaitGreeting(Process process) throws IOException {
        if (process.getInputStream().read() < 0) {
            throw new IOException("bash ended at once: "
                    + OsText.decode(process.getErrorStream().readNBytes(500)).strip());
        }
    }

    byte[] script(RankCommand command, String redirections, boolean resetSignals) {
        StringBuilder script = new StringBuilder("cd -- " + quote(command.directory()) + " || exit 125\nexport _=");
        StringBuilder renamings = new StringBuilder("--");
        command.environment().forEach((name, value) -> {
            Spelling spelling = spell(name, value);
            script.append(spelling.export);
            renamings.append(spelling.renaming);
        });
        script.append("\nexec");
        command.cpus().ifPresent(cpus -> script.append(" taskset -c ").append(quote(cpus)));
        script.append(resetSignals ? " env --default-signal" : " env");
        script.append(" -i -S ").append(renamings);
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

    private Spelling spell(String name, String value) {
        Spelling known = spellings.get(name);
        if (known == null || !known.value.equals(value)) {
            known = Spelling.of(known == null ? spellings.size() : known.number, name, value);
            spellings.put(name, known);
        }
        return known;
    }
}
