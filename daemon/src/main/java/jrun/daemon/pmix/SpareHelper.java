package jrun.daemon.pmix;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import jrun.os.Threads;

/**
 * A helper that has loaded libpmix and waits for a job. One that spawns keeps such a spare for its next child on the
 * same host, since a JVM takes about as long to start as all the rest of a spawn. For any thread.
 */
final class SpareHelper {
    /** By the unique id of the job that keeps it. */
    private static final Map<String, Process> WAITING = new ConcurrentHashMap<>();

    private final String owner;
    private volatile boolean closed;

    /** Blocks while it starts a helper. */
    interface Starter {
        Process start() throws IOException;
    }

    SpareHelper(String owner) {
        this.owner = owner;
    }

    /** It is the caller's to end. */
    static Optional<Process> takeFrom(String parent) {
        return Optional.ofNullable(WAITING.remove(parent)).filter(Process::isAlive);
    }

    void replenishSoon(Starter starter) {
        Threads.start("spare PMIx server", () -> replenish(starter));
    }

    void close() {
        closed = true;
        takeFrom(owner).ifPresent(Process::destroyForcibly);
    }

    private synchronized void replenish(Starter starter) {
        try {
            if (!closed && !WAITING.containsKey(owner)) {
                WAITING.put(owner, starter.start());
            }
        } catch (IOException e) {
            // The child will start its own, and say why if it cannot.
        }
        if (closed) {
            close();
        }
    }
}
