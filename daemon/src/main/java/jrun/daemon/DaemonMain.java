package jrun.daemon;

import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import jrun.daemon.boot.Bootstrap;
import jrun.daemon.boot.ParentChannel;
import jrun.daemon.boot.Progress;
import jrun.daemon.message.Json;
import jrun.daemon.os.Self;
import jrun.daemon.os.Trouble;

/** The daemon's process. {@code bootstrap.bash} starts it with one argument: {@code srun} or {@code login}. */
public final class DaemonMain {
    /** The script passes on the bootstrap line here. */
    private static final String BOOTSTRAP = "/dev/fd/3";

    private static final ParentChannel PARENT = new ParentChannel();

    private DaemonMain() {}

    public static void main(String[] arguments) {
        Preload.begin();
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> fail(Trouble.describe(failure)));
        PARENT.say(Progress.Kind.STARTED, System.getProperty("java.version"));

        // Buffered, because a FileInputStream tries to seek when asked for all its bytes.
        try (InputStream in = new BufferedInputStream(new FileInputStream(BOOTSTRAP))) {
            Bootstrap bootstrap = Json.fromText(Bootstrap.class, new String(in.readAllBytes(), StandardCharsets.UTF_8));
            Map<String, String> environment = Self.environment();
            Bootstrap.Recruit self = findSelf(bootstrap, environment);
            Tracing.configure(bootstrap.trace(), self.host(), line -> PARENT.say(Progress.Kind.TRACE, line));
            new CallBack(bootstrap, self, environment, PARENT, arguments[0].equals("srun"))
                    .serve()
                    .ifPresent(DaemonMain::fail);
            exit(ExitStatus.SUCCESS);
        } catch (IOException | InterruptedException e) {
            fail(Trouble.describe(e));
        }
    }

    private static Bootstrap.Recruit findSelf(Bootstrap bootstrap, Map<String, String> environment) throws IOException {
        String node = environment.getOrDefault("SLURMD_NODENAME", "");
        for (Bootstrap.Recruit recruit : bootstrap.hosts()) {
            if (bootstrap.hosts().size() == 1 || recruit.host().equals(node)) {
                return recruit;
            }
        }
        throw new IOException("Slurm calls this node '" + node + "', which is none of the job's hosts");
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
