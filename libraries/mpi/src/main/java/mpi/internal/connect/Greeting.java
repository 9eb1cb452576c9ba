package mpi.internal.connect;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * What two ranks that trust each other say before a connection becomes their link: first the dialer, then the acceptor.
 *
 * @param rank who is speaking, or from an acceptor that prefers its own dial, {@link #DECLINED}
 * @param credit how much of eager messages the speaker will hold for the other
 * @param sharedBytes the size of the memory that the speaker has mapped for the link, or 0
 */
record Greeting(int rank, int credit, int sharedBytes) {
    static final int DECLINED = -1;

    static ByteBuffer newInbox() {
        return ByteBuffer.allocate(3 * Integer.BYTES);
    }

    /** Reads no further than the greeting, and returns null until it is whole. */
    static @Nullable Greeting read(SocketChannel channel, ByteBuffer inbox) throws IOException {
        if (channel.read(inbox) < 0) {
            throw new EOFException("it closed the connection");
        }
        return inbox.hasRemaining() ? null : new Greeting(inbox.flip().getInt(), inbox.getInt(), inbox.getInt());
    }

    /** A new connection always has room for these few bytes. */
    void write(SocketChannel channel) throws IOException {
        channel.write(newInbox().putInt(rank).putInt(credit).putInt(sharedBytes).flip());
    }
}
