package jrun.rml;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import jrun.rml.Envelope.Contribution;

/** One round of one gather at one endpoint: the parts so far, and whose are still to come. */
final class Gathering {
    private final Set<Integer> awaited = new HashSet<>();
    private final List<ByteBuffer> parts = new ArrayList<>();
    private final Contribution envelope;
    private long bytes;
    private boolean overflowed;

    Gathering(Tree tree, int self, Contribution envelope) {
        this.envelope = envelope;
        Names members = envelope.members();
        if (members.contains(self)) {
            awaited.add(self);
        }
        for (int child : tree.children(self)) {
            if (tree.subtreeMeets(child, members)) {
                awaited.add(child);
            }
        }
    }

    /** That of its first part. */
    Contribution envelope() {
        return envelope;
    }

    void excuseTheGone(Tree tree, int self) {
        awaited.removeIf(child -> child != self && !tree.subtreeMeets(child, envelope.members()));
    }

    /** {@code contributor} is a child or this endpoint. */
    void add(int contributor, ByteBuffer part, boolean partOverflowed) {
        if (!awaited.remove(contributor)) {
            throw new IllegalStateException(contributor + " owes nothing to " + envelope);
        }
        bytes += part.remaining();
        overflowed |= partOverflowed || bytes > Rml.MAX_GATHERED_BYTES;
        if (overflowed) {
            parts.clear();
        } else {
            parts.add(part);
        }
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
