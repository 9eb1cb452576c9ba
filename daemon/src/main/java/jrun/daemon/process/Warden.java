package jrun.daemon.process;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import jrun.daemon.Installation;
import jrun.daemon.os.OsText;
import jrun.daemon.os.Signal;
import jrun.daemon.os.Tools;
import org.jspecify.annotations.Nullable;

/**
 * The daemon's end of {@code warden.bash}, which cleans up after one job on one node even if the daemon is killed.
 * Safe for any thread.
 */
final class Warden {
    /** The same for all jobs, so wardens are asked only until one has answered. */
    private static volatile @Nullable Boolean envResetsSignals;

    private final Process process;
    private final OutputStream orders;

    /** @param marker an environment entry that the job's processes have, and no others */
    Warden(Installation installation, String marker) throws IOException {
        ProcessBuilder builder = Tools.detachedBash(installation.script("warden.bash"), "jrun-warden");
        builder.environment().put("probe", envResetsSignals == null ? "yes" : "");
        process = builder.redirectError(ProcessBuilder.Redirect.DISCARD).start();
        orders = process.getOutputStream();
        order("marker " + marker);
    }

    /** On the thread that starts the ranks. */
    boolean envResetsSignals() throws IOException {
        Boolean known = envResetsSignals;
        if (known == null) {
            int answer = process.getInputStream().read();
            if (answer < 0) {
                throw new IOException("bash ended before it could watch over the job");
            }
            known = answer == 'y';
            envResetsSignals = known;
        }
        return known;
    }

    /** Call it before making the file, so that there is no moment at which it could be left behind. */
    void removeAtTheEnd(String file) {
        order("file " + file);
    }

    void onStarted(long group) {
        order("started " + group);
    }

    void onEnded(long group) {
        order("ended " + group);
    }

    /** Returns false if the warden itself has been killed. */
    boolean signalAll(Signal signal) {
        return order("signal " + signal);
    }

    void kill(long group) {
        order("kill " + group);
    }

    /** Lets it clean up, and returns whether it did so in time. */
    boolean dismiss(Duration deadline) {
        try {
            orders.close();
            return process.waitFor(deadline.toMillis(), TimeUnit.MILLISECONDS) && process.exitValue() == 0;
        } catch (IOException | InterruptedException e) {
            return false;
        }
    }

    private synchronized boolean order(String order) {
        try {
            orders.write(OsText.encode(order + '\0'));
            orders.flush();
            return true;
        } catch (IOException killed) {
            return false;
        }
    }
}
