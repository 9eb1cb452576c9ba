package mpi.internal.window;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import mpi.internal.Failure;
import mpi.internal.data.Layout;
import mpi.internal.data.Memory;
import mpi.internal.data.Region;

/** The memory that one rank exposes in a window. Any thread may call it. */
public final class WindowMemory {
    private static final int ALIGNMENT = 16;

    private final int unitBytes;

    /** By the address at which each begins. */
    private final NavigableMap<Long, Piece> pieces = new TreeMap<>();

    /** @param key the user's buffer */
    private record Piece(Object key, Memory memory, long bytes) {}

    /** @param unitBytes what a displacement counts */
    public WindowMemory(int unitBytes) {
        this.unitBytes = unitBytes;
    }

    /** Exposes the first bytes of the memory, at the lowest address where they fit. */
    public synchronized void attach(Object key, Memory memory, long bytes) {
        if (memory.isConfined()) {
            throw Failure.Kind.BUFFER.because(
                    "a window cannot be in a confined arena, since other threads serve it; use Arena.ofShared()");
        }
        long address = 0;
        for (Map.Entry<Long, Piece> piece : pieces.entrySet()) {
            if (address + Math.max(1, bytes) <= piece.getKey()) {
                break;
            }
            address = (piece.getKey() + piece.getValue().bytes + ALIGNMENT) & -ALIGNMENT;
        }
        pieces.put(address, new Piece(key, memory, bytes));
    }

    public synchronized void detach(Object key) {
        pieces.remove(addressOf(key));
    }

    @SuppressWarnings("ReferenceEquality") // Buffers are equal if their contents are.
    public synchronized long addressOf(Object key) {
        return pieces.entrySet().stream()
                .filter(piece -> piece.getValue().key == key)
                .findFirst()
                .orElseThrow(() -> Failure.Kind.RANGE.because("the buffer is not attached to the window"))
                .getKey();
    }

    synchronized Region regionOf(Access access) {
        Layout layout = access.layout();
        long origin = access.displacement() * unitBytes;
        long start = origin + layout.dataStart();
        long end = origin + layout.dataEnd();
        Map.Entry<Long, Piece> piece = pieces.floorEntry(start);
        if (layout.size() == 0) {
            return Region.EMPTY;
        } else if (piece == null || end > piece.getKey() + piece.getValue().bytes) {
            throw Failure.Kind.RANGE.because("an access to bytes " + start + " to " + end + " lies outside the window"
                    + (piece == null ? "" : ", which ends at byte " + (piece.getKey() + piece.getValue().bytes)));
        }
        return Region.of(piece.getValue().memory, origin - piece.getKey(), 1, layout);
    }
}
