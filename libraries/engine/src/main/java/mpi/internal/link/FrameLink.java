package mpi.internal.link;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import mpi.internal.data.Memory;
import mpi.internal.data.Region;
import org.jspecify.annotations.Nullable;

/** Carries frames both ways between two ranks, in order. No method blocks, and one thread calls at a time. */
public sealed interface FrameLink permits SharedLink, StreamLink, TcpLink {
    /** Takes a frame. The header and the payload are valid only during the call. */
    interface Receiver {
        void onFrame(Header header, Memory payload, int offset) throws IOException;
    }

    int maxPayload();

    /** Takes a frame whose payload is {@code header.length} bytes of the data, unless there is no room. */
    boolean offer(Header header, Region data, long offset);

    /** Pushes on what was offered, and returns whether all of it is now out of this process's hands. */
    boolean flush();

    /**
     * Delivers some of what has arrived, and returns whether anything had.
     *
     * @throws IOException once the other side has closed and everything is delivered
     */
    boolean poll(Receiver receiver) throws IOException;

    /** What a sleeping rank selects on; null for a rank's link to itself, and for one that waits to be healed. */
    @Nullable
    SocketChannel channel();

    /** Arranges that the channel becomes ready when a frame, or wanted room, does. Returns the interest set. */
    int beforeSleep(boolean wantsRoom);

    void afterSleep();

    /** A selector has found the channel ready. */
    void onSelected();

    /** Sends nothing more. Returns whether the link may close now, or only once {@link #poll} has seen its end. */
    boolean finish();

    void close();
}
