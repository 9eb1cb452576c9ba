package jrun.daemon.process;

import java.io.IOException;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import jrun.daemon.Installation;

/**
 * A node's wardens. Starting one costs more than a short job does, so a daemon that has had a second job, as in a pool,
 * keeps a few. They end with it. Safe for any thread.
 */
final class Wardens {
    private static final int MAX_IDLE = 8;

    private final Installation installation;
    private final BlockingQueue<Warden> idle = new ArrayBlockingQueue<>(MAX_IDLE);
    private final AtomicLong jobs = new AtomicLong();
    private String script = "";

    Wardens(Installation installation) {
        this.installation = installation;
    }

    /** One that watches over the job with this marker. */
    Warden hire(String marker) throws IOException {
        jobs.incrementAndGet();
        for (Warden kept = idle.poll(); kept != null; kept = idle.poll()) {
            if (kept.watchOver(marker)) {
                return kept;
            }
            kept.dismiss();
        }
        Warden fresh = new Warden(script());
        fresh.watchOver(marker);
        return fresh;
    }

    /** Has it clean up, which blocks, and returns whether it did. The job must give it no more orders. */
    boolean relieve(Warden warden) {
        boolean swept = warden.sweep();
        if (!swept || jobs.get() == 1 || !idle.offer(warden)) {
            warden.dismiss();
        }
        return swept;
    }

    /** Read once, as jrun may be replaced while a pool runs. */
    private synchronized String script() throws IOException {
        if (script.isEmpty()) {
            script = installation.script("warden.bash");
        }
        return script;
    }
}
