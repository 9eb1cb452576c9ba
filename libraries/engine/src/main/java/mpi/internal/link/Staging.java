package mpi.internal.link;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import mpi.internal.data.Memory;

/** A direct buffer that stays small until the link carries large frames. */
final class Staging {
    static final int INITIAL_BYTES = 4 << 10;

    ByteBuffer bytes = allocate(INITIAL_BYTES);
    Memory memory = Memory.of(bytes);

    static ByteBuffer allocate(int capacity) {
        return ByteBuffer.allocateDirect(capacity).order(ByteOrder.nativeOrder());
    }

    /** Clears the buffer, or replaces it if it is too small. */
    void reset(int needed) {
        bytes.clear();
        if (needed > bytes.capacity()) {
            bytes = allocate(Math.min(4 * needed, StreamFormat.HEADER_BYTES + StreamFormat.MAX_PAYLOAD));
            memory = Memory.of(bytes);
        }
    }
}
