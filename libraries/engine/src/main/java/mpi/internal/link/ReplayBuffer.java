package mpi.internal.link;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import mpi.internal.data.Region;
import mpi.internal.link.ChunkPool.Chunk;
import org.jspecify.annotations.Nullable;

/**
 * The frames of a {@link TcpLink} that the peer has yet to acknowledge. The socket is written from here, so keeping
 * them costs no copy. Positions count bytes from the start of the link: acknowledged, written and end, in that order.
 */
final class ReplayBuffer {
    private final ChunkPool pool;
    private final ByteBuffer nothing = ByteBuffer.allocate(0);

    private @Nullable Chunk oldest;
    private @Nullable Chunk writing;
    private @Nullable Chunk newest;

    private volatile long acknowledged;
    private long written;
    private long end;

    ReplayBuffer(ChunkPool pool) {
        this.pool = pool;
    }

    /** Any thread may ask. */
    long acknowledged() {
        return acknowledged;
    }

    long end() {
        return end;
    }

    long size() {
        return end - acknowledged;
    }

    void append(Header frame, Region data, long offset, long received) {
        int frameBytes = StreamFormat.sizeOf(frame);
        Chunk chunk = chunkFor(frameBytes);
        int at = chunk.length();
        frame.write(chunk.bytes, at);
        chunk.bytes.putInt(at + StreamFormat.ACKNOWLEDGEMENT_AT, (int) received);
        data.read(offset, chunk.memory, at + StreamFormat.HEADER_BYTES, frame.length);
        end += frameBytes;
        chunk.end = end;
    }

    /** Returns whether the kernel now has everything. */
    boolean writeTo(PeerSocket socket) throws IOException {
        for (Chunk chunk = writing; chunk != null && written < end; chunk = chunk.next) {
            writing = chunk;
            ByteBuffer view = chunk.view.limit(chunk.length()).position((int) (written - chunk.start));
            try {
                if (!socket.write(view)) {
                    return false;
                }
            } finally {
                // The peer may have, and acknowledge, part of a write that has failed.
                written = chunk.start + view.position();
            }
        }
        return socket.write(nothing);
    }

    /** Takes the low bits of the peer's count. That of a replayed frame may be out of date. */
    void acknowledge(int count) throws ProtocolException {
        int more = count - (int) acknowledged;
        if (more > 0) {
            releaseUpTo(acknowledged + more, written);
        }
    }

    /** Makes the next byte to be written the first that the peer lacks. */
    void rewindTo(long count) throws ProtocolException {
        releaseUpTo(count, end);
        written = count;
        writing = oldest;
    }

    void clear() {
        dropChunksUpTo(end);
    }

    private void releaseUpTo(long count, long limit) throws ProtocolException {
        if (count < acknowledged || count > limit) {
            throw new ProtocolException(
                    "it has " + count + " bytes, where it can only have " + acknowledged + " to " + limit);
        }
        acknowledged = count;
        dropChunksUpTo(count);
    }

    @SuppressWarnings("ReferenceEquality")
    private void dropChunksUpTo(long count) {
        for (Chunk chunk = oldest; chunk != null && chunk.end <= count; chunk = oldest) {
            oldest = chunk.next;
            writing = writing == chunk ? oldest : writing;
            newest = newest == chunk ? null : newest;
            pool.giveBack(chunk);
        }
    }

    private Chunk chunkFor(int frameBytes) {
        Chunk last = newest;
        if (last != null && last.length() + frameBytes <= last.bytes.capacity()) {
            return last;
        }
        Chunk chunk = pool.take(end, size() + frameBytes);
        if (last == null) {
            oldest = chunk;
            writing = chunk;
        } else {
            last.next = chunk;
        }
        newest = chunk;
        return chunk;
    }
}
