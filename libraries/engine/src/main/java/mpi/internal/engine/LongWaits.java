package mpi.internal.engine;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Tells jrun what this rank has waited for, once that has taken a second, so that it can name a stall or a deadlock. A
 * thread dump shows the same in the thread's name. Every method needs the engine's lock.
 */
final class LongWaits {
    private static final int MAX_PEERS_REPORTED = 4096;

    private static final long REPORT_NANOS = 500_000_000;

    private final Matcher matcher;
    private final boolean survivesDeaths;
    private final boolean manyThreads;

    /** Oldest first. */
    private final Map<Thread, Wait> waits = new LinkedHashMap<>();

    private @Nullable Operation reported;
    private long lookedAtNanos;
    private long framesReported;
    private boolean wasSure;

    private record Wait(Operation operation, String threadName) {}

    LongWaits(Matcher matcher, boolean manyThreads, boolean survivesDeaths) {
        this.survivesDeaths = survivesDeaths;
        this.matcher = matcher;
        this.manyThreads = manyThreads;
    }

    /** @param alone whether nothing else is under way that could send a message while the thread waits */
    void onWaiting(Operation operation, boolean alone) {
        Thread thread = Thread.currentThread();
        if (!waits.containsKey(thread)) {
            waits.put(thread, new Wait(operation, thread.getName()));
            thread.setName(thread.getName() + " [waits for " + operation.describe() + "]");
        }
        Operation oldest = waits.values().iterator().next().operation();
        if (oldest.equals(reported) && System.nanoTime() - lookedAtNanos < REPORT_NANOS) {
            return;
        }
        lookedAtNanos = System.nanoTime();
        boolean sure = alone
                && waits.size() == 1
                && matcher.peers().size() <= MAX_PEERS_REPORTED
                && (!manyThreads || isOnlyThread());
        long frames = 0;
        for (Peer peer : matcher.peers()) {
            frames += peer.outbox.frames() + peer.framesSeen();
            sure &= !peer.outbox.isBusy();
        }
        if (!oldest.equals(reported) || frames != framesReported || sure != wasSure) {
            reported = oldest;
            framesReported = frames;
            wasSure = sure;
            int[] awaited = sure ? ranksOf(oldest.awaited()) : Operation.NOBODY_KNOWN;
            matcher.registry().reportWait(oldest.explain(), awaited, awaited.length == 0 ? awaited : traffic());
        }
    }

    void onOver() {
        Wait wait = waits.isEmpty() ? null : waits.remove(Thread.currentThread());
        if (wait != null) {
            Thread.currentThread().setName(wait.threadName());
            if (wait.operation().equals(reported)) {
                reported = null;
                matcher.registry().reportWait("", Operation.NOBODY_KNOWN, Operation.NOBODY_KNOWN);
            }
        }
    }

    /** None if one of them is in another job, of which jrun's search for a deadlock knows nothing. */
    private int[] ranksOf(int[] processes) {
        int[] ranks = Arrays.stream(processes)
                .map(matcher.registry()::rankOf)
                .distinct()
                .toArray();
        if (ranks.length == 0 || Arrays.stream(ranks).anyMatch(rank -> rank < 0)) {
            return Operation.NOBODY_KNOWN;
        }
        // Any rank may revoke the communicator.
        return survivesDeaths ? IntStream.range(0, matcher.registry().size()).toArray() : ranks;
    }

    /** Whether the program has no other thread that could make a call. The JVM's own are in groups of their own. */
    private static boolean isOnlyThread() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !thread.equals(Thread.currentThread()))
                .allMatch(thread -> {
                    String name = thread.getName();
                    ThreadGroup group = thread.getThreadGroup();
                    boolean ofJvm = group == null
                            || group.getParent() == null
                            || group.getName().startsWith("Innocuous");
                    return ofJvm
                            ? !name.startsWith("VirtualThread-")
                            : name.startsWith("jrun-") || name.equals("DestroyJavaVM");
                });
    }

    private int[] traffic() {
        return matcher.peers().stream()
                .flatMapToInt(peer -> IntStream.of(
                        matcher.registry().rankOf(peer.process), (int) peer.outbox.frames(), (int) peer.framesSeen()))
                .toArray();
    }
}
