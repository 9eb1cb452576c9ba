package jrun.launcher.control;

import java.io.IOException;
import java.nio.file.Files;
import java.util.concurrent.TimeUnit;
import jrun.os.Tools;

/** A process that removes a {@link ControlSocket}'s directory when the launcher ends, even if that is killed. */
final class Cleaner {
    /** It waits for its stdin to end. Slurm and others kill a tree of processes, so the one that works is orphaned. */
    private static final String SCRIPT = """
            trap '' HUP INT QUIT TERM USR1 USR2 ALRM XCPU
            ( (read -r; rm -rf -- "$0") <&0 & ) | read -r
            """;

    private static final long DEADLINE_SECONDS = 2;

    private final ControlSocket socket;
    private final Process process;

    /** Make it before the directory, so that there is no moment at which that could be left behind. */
    Cleaner(ControlSocket socket) throws IOException {
        this.socket = socket;
        this.process = Tools.detachedBash(SCRIPT, socket.directory().toString())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    void cleanNow() throws IOException, InterruptedException {
        process.getOutputStream().close();
        // A Ctrl-C kills the process if it comes before that has left the launcher's group.
        if (process.waitFor(DEADLINE_SECONDS, TimeUnit.SECONDS) && Files.exists(socket.directory())) {
            socket.remove();
        }
    }
}
