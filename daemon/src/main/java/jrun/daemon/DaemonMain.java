package jrun.daemon;

import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import jrun.os.ErrorText;
import jrun.os.ExitStatus;
import jrun.os.Self;
import jrun.os.Tracing;
import jrun.protocol.Bootstrap;
import jrun.protocol.Progress;
import jrun.protocol.json.Json;
import jrun.start.Preload;

/** The daemon's process. {@code bootstrap.bash} starts it with one argument: {@code srun} or {@code login}. */
public final class DaemonMain {
    /** The script passes on the bootstrap line here. */
    private static final String BOOTSTRAP = "/dev/fd/3";

    private static final ParentChannel PARENT = new ParentChannel();

    private DaemonMain() {}

    public static void main(String[] arguments) {
        Preload.findHmacSooner();
        Preload.begin();
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> fail(ErrorText.describe(failure)));
        PARENT.say(Progress.Kind.STARTED, System.getProperty("java.version"));

        // Buffered, because a FileInputStream tries to seek when asked for all its bytes.
        try (InputStream in = new BufferedInputStream(new FileInputStream(BOOTSTRAP))) {
            Bootstrap bootstrap = Json.fromText(Bootstrap.class, new String(in.readAllBytes(), StandardCharsets.UTF_8));
            Map<String, String> environment = Self.environment();
            Bootstrap.Member self = findSelf(bootstrap, environment);
            Tracing.configure(bootstrap.trace(), self.host(), line -> PARENT.say(Progress.Kind.TRACE, line));
            new CallBack(bootstrap, self, environment, PARENT, arguments[0].equals("srun"))
                    .serve()
                    .ifPresent(DaemonMain::fail);
            exit(ExitStatus.SUCCESS);
        } catch (IOException | InterruptedException e) {
            fail(ErrorText.describe(e));
        }
    }

    private static Bootstrap.Member findSelf(Bootstrap bootstrap, Map<String, String> environment) throws IOException {
        String node = environment.getOrDefault("SLURMD_NODENAME", "");
        return bootstrap
                .find(node)
                .orElseThrow(() ->
                        new IOException("Slurm calls this node '" + node + "', which is none of the job's hosts"));
    }

    private static void fail(String why) {
        PARENT.say(Progress.Kind.FAILED, why);
        exit(ExitStatus.JRUN_FAILED);
    }

    /** Whatever a job has left by now, its warden clears away. */
    private static void exit(int status) {
        try {
            PARENT.close();
        } catch (IOException | InterruptedException e) {
            // The status still says enough.
        }
        Runtime.getRuntime().halt(status);
    }
}
