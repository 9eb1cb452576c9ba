package jrun.api;

import java.util.HashMap;
import java.util.Map;

/** What this rank has sent and its targets have yet to acknowledge. All targets share one limit. */
final class SendWindow {
    private final int limit;
    private final Map<Correspondent, Integer> owed = new HashMap<>();
    private int used;

    SendWindow(int limit) {
        this.limit = limit;
    }

    /** Small enough that several chunks are under way at once. */
    int chunkBytes() {
        return Math.min(Packet.MAX_CHUNK_BYTES, limit / 4);
    }

    boolean tryCharge(Correspondent target, int cost) {
        if (used + cost > limit) {
            return false;
        }
        used += cost;
        owed.put(target, owed.getOrDefault(target, 0) + cost);
        return true;
    }

    void refund(Correspondent target, int cost) {
        int before = owed.getOrDefault(target, 0);
        if (cost < before) {
            owed.put(target, before - cost);
        } else {
            owed.remove(target);
        }
        used -= Math.min(cost, before);
    }

    void refundAll(Correspondent target) {
        refund(target, Integer.MAX_VALUE);
    }
}
