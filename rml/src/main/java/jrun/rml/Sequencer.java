package jrun.rml;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Delivers each message once, and no effect before its cause, though some are sent again along new routes.
 *
 * <p>A stamp is a Lamport clock. One source's stamps rise, which shows a repeat. On a tree that stays as it is, a cause
 * always arrives first; while it is being repaired, messages are held and then delivered in the order of their stamps.
 */
final class Sequencer {
    private final Map<Integer, Source> sources = new HashMap<>();
    private final List<Held> held = new ArrayList<>();
    private long clock;
    private boolean holding;

    private record Held(long stamp, Runnable delivery) {}

    private static final class Source {
        long lastStamp;
        long unacknowledgedBytes;
    }

    long nextStamp() {
        return ++clock;
    }

    void observe(long stamp) {
        clock = Math.max(clock, stamp);
    }

    /** Runs {@code delivery} now, later, or for a repeat never. */
    void onArrived(int source, long stamp, Runnable delivery) {
        Source from = source(source);
        if (stamp > from.lastStamp) {
            from.lastStamp = stamp;
            observe(stamp);
            if (holding) {
                held.add(new Held(stamp, delivery));
            } else {
                delivery.run();
            }
        }
    }

    /** Counts a message, and returns whether its source is now due an acknowledgement. */
    boolean isAckDue(int source, int bytes, int threshold) {
        Source from = source(source);
        from.unacknowledgedBytes += Credit.cost(bytes);
        if (from.unacknowledgedBytes < threshold) {
            return false;
        }
        from.unacknowledgedBytes = 0;
        return true;
    }

    long lastStampOf(int source) {
        return source(source).lastStamp;
    }

    void hold() {
        holding = true;
    }

    void release() {
        holding = false;
        held.sort(Comparator.comparingLong(Held::stamp));
        List<Held> due = List.copyOf(held);
        held.clear();
        due.forEach(message -> message.delivery.run());
    }

    private Source source(int name) {
        return sources.computeIfAbsent(name, first -> new Source());
    }
}
