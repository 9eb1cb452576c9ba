package jrun.rml;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What an endpoint has sent and its targets have not acknowledged. A link makes good a lost connection, but a relay
 * that dies takes with it all that it had yet to pass on, and only the sources can send that again.
 */
final class SentMessages {
    static final long MAX_BYTES = 512 << 20;

    private final Set<Sent> inOrder = new LinkedHashSet<>();
    private final Map<Integer, Deque<Sent>> byTarget = new HashMap<>();
    private long bytes;

    private static final class Sent {
        final long stamp;
        final int cost;
        final Runnable sending;
        int targetsLeft;

        Sent(long stamp, int cost, Runnable sending) {
            this.stamp = stamp;
            this.cost = cost;
            this.sending = sending;
        }
    }

    /** Returns false if too much is kept. */
    boolean add(long stamp, int payloadBytes, List<Integer> targets, Runnable sending) {
        if (!targets.isEmpty()) {
            Sent message = new Sent(stamp, Credit.cost(payloadBytes), sending);
            message.targetsLeft = targets.size();
            inOrder.add(message);
            bytes += message.cost;
            for (int target : targets) {
                byTarget.computeIfAbsent(target, first -> new ArrayDeque<>()).add(message);
            }
        }
        return bytes <= MAX_BYTES;
    }

    void onAcknowledged(int target, long stamp) {
        Deque<Sent> owed = byTarget.get(target);
        while (owed != null && !owed.isEmpty() && owed.element().stamp <= stamp) {
            Sent message = owed.remove();
            if (--message.targetsLeft == 0) {
                inOrder.remove(message);
                bytes -= message.cost;
            }
        }
    }

    void sendAgain() {
        inOrder.forEach(message -> message.sending.run());
    }

    void clear() {
        inOrder.clear();
        byTarget.clear();
        bytes = 0;
    }
}
