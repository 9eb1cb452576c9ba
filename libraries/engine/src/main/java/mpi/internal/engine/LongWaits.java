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

    private final Matcher matcher;
    private final boolean manyThreads;

    /** Oldest first. */
    private final Map<Thread, Wait> waits = new LinkedHashMap<>();

    private @Nullable Operation reported;
    private long framesReported;
    private boolean wasSure;

    private record Wait(Operation operation, String threadName) {}

    LongWaits(Matcher matcher, boolean manyThreads) {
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
        boolean sure =
                alone && !manyThreads && waits.size() == 1 && matcher.peers().size() <= MAX_PEERS_REPORTED;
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
        Wait wait = waits.remove(Thread.currentThread());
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
        return Arrays.stream(ranks).allMatch(rank -> rank >= 0) ? ranks : Operation.NOBODY_KNOWN;
    }

    private int[] traffic() {
        return matcher.peers().stream()
                .flatMapToInt(peer -> IntStream.of(
                        matcher.registry().rankOf(peer.process), (int) peer.outbox.frames(), (int) peer.framesSeen()))
                .toArray();
    }
}
