package jrun.daemon.process;

import java.io.IOException;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import jrun.os.Installation;

/**
 * This process's wardens. Starting one costs more than a short job does, so a daemon that has had a second job, as in a
 * pool, keeps a few. They end with it. Safe for any thread.
 */
final class Wardens {
    private static final int MAX_IDLE = 8;

    private static final BlockingQueue<Warden> IDLE = new ArrayBlockingQueue<>(MAX_IDLE);
    private static final AtomicLong JOBS = new AtomicLong();
    private static String script = "";

    private Wardens() {}

    /** Starts the first job's, unless that job has come already. */
    static synchronized void startFirst(Installation installation) {
        try {
            if (JOBS.get() == 0) {
                IDLE.add(new Warden(script(installation)));
            }
        } catch (IOException | OutOfMemoryError e) {
            // The job will try again, and say what is wrong.
        }
    }

    /** One that watches over the job with this marker. */
    static Warden acquire(Installation installation, String marker) throws IOException {
        JOBS.incrementAndGet();
        // This also waits for startFirst.
        String text = script(installation);
        for (Warden kept = IDLE.poll(); kept != null; kept = IDLE.poll()) {
            if (kept.watchOver(marker)) {
                return kept;
            }
            kept.close();
        }
        Warden fresh = new Warden(text);
        fresh.watchOver(marker);
        return fresh;
    }

    /** Has it clean up, which blocks, and returns whether it did. The job must give it no more orders. */
    static boolean release(Warden warden) {
        boolean swept = warden.sweep();
        if (!swept || JOBS.get() == 1 || !IDLE.offer(warden)) {
            warden.close();
        }
        return swept;
    }

    /** Read once, as jrun may be replaced while a pool runs. */
    private static synchronized String script(Installation installation) throws IOException {
        if (script.isEmpty()) {
            script = installation.script("warden.bash");
        }
        return script;
    }
}
