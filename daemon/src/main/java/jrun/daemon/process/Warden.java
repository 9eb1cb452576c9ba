package jrun.daemon.process;

import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import jrun.os.OsText;
import jrun.os.Signal;
import jrun.os.Tools;
import org.jspecify.annotations.Nullable;

/**
 * The daemon's end of {@code warden.bash}, which cleans up after one job at a time even if the daemon is killed. Safe
 * for any thread.
 */
final class Warden {
    private static final Duration EXIT_DEADLINE = Duration.ofSeconds(1);

    /** A suspension of the whole host, however long, counts as one of them. */
    private static final int TICKS = 30;

    /** The same for all jobs, so wardens are asked only until one has answered. */
    private static volatile @Nullable Boolean envResetsSignals;

    private final Process process;
    private final OutputStream orders;
    private volatile @Nullable Strays strays;

    Warden(String script) throws IOException {
        ProcessBuilder builder = Tools.detachedBash(script, "jrun-warden");
        builder.environment().put("probe", envResetsSignals == null ? "yes" : "");
        process = builder.redirectError(ProcessBuilder.Redirect.DISCARD).start();
        orders = process.getOutputStream();
    }

    /**
     * Returns false if the warden has been killed.
     *
     * @param marker an environment entry that the job's processes have, and no others
     */
    boolean watchOver(String marker) {
        strays = new Strays(marker);
        return process.isAlive() && order("marker " + marker);
    }

    /** From now on it kills the job's processes unless it is fed in time. Returns how often to {@link #feed} it. */
    Duration sweepUnlessFedWithin(Duration limit) {
        Duration tick = Duration.ofMillis(Math.max(1, limit.toMillis() / TICKS));
        order("expect " + TICKS + " " + BigDecimal.valueOf(tick.toMillis(), 3).toPlainString());
        feed();
        return tick;
    }

    void feed() {
        order("feed");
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

    /** Blocks until the job's processes and files are gone, and returns whether they are. */
    boolean sweep() {
        try {
            int answer = order(Objects.requireNonNull(strays).killNewest() ? "sweep groups" : "sweep")
                    ? process.getInputStream().read()
                    : -1;
            // The answer about env may never have been asked for.
            while (answer == 'y' || answer == 'n') {
                answer = process.getInputStream().read();
            }
            return answer == 's';
        } catch (IOException killed) {
            return false;
        }
    }

    void close() {
        try {
            orders.close();
            process.waitFor(EXIT_DEADLINE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (IOException | InterruptedException e) {
            // It has nothing left to do but exit.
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
