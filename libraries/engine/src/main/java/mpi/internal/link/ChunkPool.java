package mpi.internal.link;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import mpi.internal.data.Memory;
import org.jspecify.annotations.Nullable;

/**
 * The memory in which a rank's TCP links keep what they have sent. They share it, so an idle link holds next to none,
 * and the chunk that is used next is the likeliest to be in the cache.
 */
public final class ChunkPool {
    private static final int SMALL_BYTES = Staging.INITIAL_BYTES;

    /** The longest frame, or two of half its payload. */
    private static final int LARGE_BYTES = StreamFormat.MAX_PAYLOAD + 2 * StreamFormat.HEADER_BYTES;

    private final ArrayDeque<Chunk> small = new ArrayDeque<>();
    private final ArrayDeque<Chunk> large = new ArrayDeque<>();

    /** Whole frames, which are the bytes from start to end of all that a link has sent. */
    static final class Chunk {
        final ByteBuffer bytes;
        final Memory memory;

        /** The same bytes, with a position and a limit for the socket. */
        final ByteBuffer view;

        long start;
        long end;

        @Nullable
        Chunk next;

        private Chunk(int capacity) {
            bytes = Staging.allocate(capacity);
            memory = Memory.of(bytes);
            view = bytes.duplicate();
        }

        int length() {
            return (int) (end - start);
        }
    }

    /** Gives an empty chunk that is to start at that byte, with room for that many, or for the longest frame. */
    Chunk take(long start, long wantedBytes) {
        boolean isSmall = wantedBytes <= SMALL_BYTES;
        Chunk chunk = (isSmall ? small : large).poll();
        if (chunk == null) {
            chunk = new Chunk(isSmall ? SMALL_BYTES : LARGE_BYTES);
        }
        chunk.start = start;
        chunk.end = start;
        chunk.next = null;
        return chunk;
    }

    void giveBack(Chunk chunk) {
        (chunk.bytes.capacity() == SMALL_BYTES ? small : large).push(chunk);
    }
}
