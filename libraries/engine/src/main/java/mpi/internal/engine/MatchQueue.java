package mpi.internal.engine;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Receives or messages that wait for each other, oldest first. The first few are searched in turn, which allocates
 * nothing. The rest are filed by context and tag, so a search costs the same in any order of tags.
 */
final class MatchQueue<T extends MatchQueue.Entry> {
    private static final int SEARCHED_IN_TURN = 8;

    /** All are older than all that are filed. */
    private final List<T> front = new ArrayList<>(2);

    private final Map<Key, Set<T>> filed = new HashMap<>();

    /** Whether the entries are receives, which may have ANY_TAG, or messages, for which a search may have it. */
    private final boolean holdsReceives;

    /** What is matched. It must not change while it is queued. */
    interface Entry {
        long contextId();

        int tag();

        long order();
    }

    /** Its methods are spelt out, because a record's own are slow to link. */
    private record Key(long context, int tag) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key key && key.context == context && key.tag == tag;
        }

        @Override
        public int hashCode() {
            return Long.hashCode(context) ^ tag;
        }
    }

    MatchQueue(boolean holdsReceives) {
        this.holdsReceives = holdsReceives;
    }

    boolean isEmpty() {
        return front.isEmpty() && filed.isEmpty();
    }

    void add(T entry) {
        if (filed.isEmpty() && front.size() < SEARCHED_IN_TURN) {
            front.add(entry);
            return;
        }
        for (Key key : keysOf(entry)) {
            filed.computeIfAbsent(key, first -> new LinkedHashSet<>()).add(entry);
        }
    }

    void remove(T entry) {
        if (front.remove(entry)) {
            return;
        }
        for (Key key : keysOf(entry)) {
            Set<T> alike = filed.get(key);
            if (alike != null && alike.remove(entry) && alike.isEmpty()) {
                filed.remove(key);
            }
        }
    }

    @Nullable
    T oldest(long context, int tag) {
        for (int i = 0; i < front.size(); i++) {
            T entry = front.get(i);
            if (entry.contextId() == context
                    && (holdsReceives ? accepts(entry.tag(), tag) : accepts(tag, entry.tag()))) {
                return entry;
            }
        }
        if (filed.isEmpty()) {
            return null;
        }
        T exact = first(context, tag);
        return holdsReceives && tag >= 0 ? older(exact, first(context, Context.ANY_TAG)) : exact;
    }

    /** In no order. */
    Set<T> all() {
        Set<T> all = new LinkedHashSet<>(front);
        filed.values().forEach(all::addAll);
        return all;
    }

    static <T extends Entry> @Nullable T older(@Nullable T one, @Nullable T other) {
        return one == null || (other != null && other.order() < one.order()) ? other : one;
    }

    private static boolean accepts(int wanted, int tag) {
        return wanted == tag || (wanted == Context.ANY_TAG && tag >= 0);
    }

    private @Nullable T first(long context, int tag) {
        Set<T> alike = filed.get(new Key(context, tag));
        return alike == null ? null : alike.iterator().next();
    }

    private List<Key> keysOf(T entry) {
        Key own = new Key(entry.contextId(), entry.tag());
        return holdsReceives || entry.tag() < 0
                ? List.of(own)
                : List.of(own, new Key(entry.contextId(), Context.ANY_TAG));
    }
}
