package mpi.internal.link;

import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import mpi.internal.data.Memory;
import mpi.internal.data.Region;

/**
 * A queue of frames in shared memory, from one writer to one reader. Each has a RingBuffer of its own over the same
 * bytes.
 *
 * <pre>
 * | frames and bytes consumed | reader's sleep flag | cells | bulk area |
 * </pre>
 *
 * <p>A frame takes one cell, which is one cache line: a stamp, the header, and a payload of up to 32 bytes. The reader
 * polls the stamp of the next cell, so a short message moves a single line between cores. A longer payload lies, in one
 * piece, in the bulk area. Plain accesses with fences stand in for VarHandles, which are slow to start.
 */
final class RingBuffer {
    private static final int LINE = 64;
    private static final int CELLS = 256;
    private static final int INLINE_AT = Integer.BYTES + Header.BYTES;
    private static final int INLINE_BYTES = LINE - INLINE_AT;

    // Two lines apart, since processors fetch lines in pairs.
    private static final int CONSUMED_FRAMES_AT = 0;
    private static final int CONSUMED_BULK_AT = 4;
    private static final int SLEEP_AT = 2 * LINE;
    private static final int CELLS_AT = 4 * LINE;
    private static final int BULK_AT = CELLS_AT + CELLS * LINE;

    private final ByteBuffer bytes;
    private final Memory memory;
    private final int bulkBytes;

    // This side's totals, and the writer's last sight of the reader's. All may wrap round.
    private int frames;
    private int bulk;
    private int consumedFrames;
    private int consumedBulk;

    RingBuffer(ByteBuffer shared) {
        bytes = shared.order(ByteOrder.nativeOrder());
        memory = Memory.of(bytes);
        bulkBytes = shared.capacity() - BULK_AT;
    }

    /** The size of a ring with that much bulk area, which is a power of two. */
    static int sizeFor(int bulkBytes) {
        return BULK_AT + bulkBytes;
    }

    int bulkBytes() {
        return bulkBytes;
    }

    boolean offer(Header header, Region data, long offset) {
        int length = header.length;
        int bulkEnd = bulkEndAfter(length);
        if (!hasRoom(bulkEnd)) {
            consumedFrames = bytes.getInt(CONSUMED_FRAMES_AT);
            consumedBulk = bytes.getInt(CONSUMED_BULK_AT);
            VarHandle.acquireFence();
            if (!hasRoom(bulkEnd)) {
                return false;
            }
        }
        int cell = cell();
        data.read(offset, memory, payloadAt(cell, length, bulkEnd), length);
        header.write(bytes, cell + Integer.BYTES);
        bulk = bulkEnd;
        VarHandle.releaseFence();
        bytes.putInt(cell, ++frames);
        return true;
    }

    /** Delivers one frame, if there is one. */
    boolean poll(Header header, FrameLink.Receiver receiver) throws IOException {
        int cell = cell();
        int stamp = bytes.getInt(cell);
        VarHandle.acquireFence();
        if (stamp != frames + 1) {
            return false;
        }
        header.read(bytes, cell + Integer.BYTES);
        bulk = bulkEndAfter(header.length);
        frames++;
        receiver.onFrame(header, memory, payloadAt(cell, header.length, bulk));
        VarHandle.releaseFence();
        bytes.putInt(CONSUMED_BULK_AT, bulk).putInt(CONSUMED_FRAMES_AT, frames);
        return true;
    }

    /** The fences here and in {@link #sleepFlag} ensure that the sleeper sees the change, or the changer the flag. */
    void setSleepFlag(int flag) {
        bytes.putInt(SLEEP_AT, flag);
        VarHandle.fullFence();
    }

    int sleepFlag() {
        VarHandle.fullFence();
        return bytes.getInt(SLEEP_AT);
    }

    private boolean hasRoom(int bulkEnd) {
        return frames - consumedFrames < CELLS && bulkEnd - consumedBulk <= bulkBytes;
    }

    private int cell() {
        return CELLS_AT + (frames & (CELLS - 1)) * LINE;
    }

    /** A payload that would run over the end of the bulk area starts at its beginning instead. */
    private int bulkEndAfter(int length) {
        if (length <= INLINE_BYTES) {
            return bulk;
        }
        int untilEnd = bulkBytes - (bulk & (bulkBytes - 1));
        return bulk + (length > untilEnd ? untilEnd : 0) + wholeLines(length);
    }

    private int payloadAt(int cell, int length, int bulkEnd) {
        return length <= INLINE_BYTES ? cell + INLINE_AT : BULK_AT + ((bulkEnd - wholeLines(length)) & (bulkBytes - 1));
    }

    private static int wholeLines(int length) {
        return (length + LINE - 1) & -LINE;
    }
}
