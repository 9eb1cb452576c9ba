package jrun.launcher.client.pool;

import java.io.IOException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import jrun.launcher.cli.Invocation;
import jrun.launcher.control.ControlSocket;
import jrun.os.OsText;
import jrun.os.Self;
import jrun.os.Signal;
import jrun.os.Threads;
import jrun.os.Tools;
import jrun.rml.EventLoop;

/** The command of {@code jrun --pool}, on the launcher's own terminal and with the user's own environment. */
final class PoolCommand {
    private final Process process;
    private final EventLoop loop;

    /** {@code ended} hears its status on the loop. */
    PoolCommand(List<String> words, Invocation invocation, ControlSocket socket, EventLoop loop, IntConsumer ended)
            throws IOException {
        List<String> command =
                words.isEmpty() ? List.of(invocation.environment().getOrDefault("SHELL", "/bin/sh")) : words;
        ProcessBuilder builder = new ProcessBuilder(exactly(command)).inheritIO();
        Map<String, String> environment = builder.environment();
        Self.restoreSaved(environment);
        environment.put(ClientAcceptor.POOL_VARIABLE, socket.directory().toString());
        this.process = builder.start();
        this.loop = loop;
        Threads.start("pool command", () -> {
            int status = process.onExit().join().exitValue();
            loop.execute(() -> ended.accept(status));
        });
    }

    /** Passes the signal on, and kills the command if it is still there after the grace. */
    void end(Signal signal, Duration grace) {
        try {
            Tools.detachedBash("kill -s " + signal + " " + process.pid(), "jrun")
                    .start();
        } catch (IOException e) {
            process.destroy();
        }
        loop.schedule(grace, process::destroyForcibly);
    }

    /**
     * {@code env} undoes what the JVM has done to signals, and {@code nice} keeps it from taking the command for a
     * variable. Words that are not UTF-8 get past {@link ProcessBuilder} only as escapes, for bash to undo.
     */
    private static List<String> exactly(List<String> command) throws IOException {
        StringBuilder script = new StringBuilder("set --");
        for (String word : command) {
            String escapes = HexFormat.of().withPrefix("\\x").formatHex(OsText.encode(word));
            script.append(" $'").append(escapes).append('\'');
        }
        script.append("""

                type -P -- "$1" >/dev/null || { echo "jrun: cannot find the pool's command '$1'" >&2; exit 127; }
                reset=(--default-signal=QUIT,TTIN)
                env "${reset[@]}" true 2>/dev/null || reset=()
                exec env "${reset[@]}" nice -n 0 -- "$@"
                """);
        return List.of(Tools.find("bash"), "-p", "-c", script.toString(), "jrun");
    }
}
