package jrun.rml;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** One round of one gather at one endpoint: the parts so far, and whose are still to come. */
final class Gathering {
    private final Set<Integer> awaited = new HashSet<>();
    private final List<ByteBuffer> parts = new ArrayList<>();
    private long bytes;
    private boolean overflowed;

    Gathering(Tree tree, int self, Names members) {
        if (members.contains(self)) {
            awaited.add(self);
        }
        for (int child : tree.children(self)) {
            if (tree.subtreeMeets(child, members)) {
                awaited.add(child);
            }
        }
    }

    /** Returns false if no part is due from {@code contributor}, which is a child or this endpoint. */
    boolean add(int contributor, ByteBuffer part, boolean partOverflowed) {
        if (!awaited.remove(contributor)) {
            return false;
        }
        bytes += part.remaining();
        overflowed |= partOverflowed || bytes > Rml.MAX_GATHERED_BYTES;
        if (overflowed) {
            parts.clear();
        } else {
            parts.add(part);
        }
        return true;
    }

    boolean isComplete() {
        return awaited.isEmpty();
    }

    boolean overflowed() {
        return overflowed;
    }

    byte[] concatenated() {
        ByteBuffer all = ByteBuffer.allocate(overflowed ? 0 : (int) bytes);
        for (ByteBuffer part : parts) {
            all.put(part.duplicate());
        }
        return all.array();
    }
}
