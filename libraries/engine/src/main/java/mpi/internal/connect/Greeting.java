package mpi.internal.connect;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import jrun.net.Sockets;
import mpi.internal.link.PeerSocket;
import org.jspecify.annotations.Nullable;

/**
 * What two ranks that trust each other say before a connection carries their link: first the dialer, then the acceptor.
 *
 * @param process who is speaking, or an acceptor's reason to refuse
 * @param credit how much of eager messages the speaker will hold for the other
 * @param sharedBytes the size of the memory that the speaker has mapped for the link, or 0
 * @param serial rises with each greeting over TCP from the speaker to the other, so that a late one can be told
 */
record Greeting(int process, int credit, int sharedBytes, int serial) {
    /** The acceptor prefers another connection. */
    static final int DECLINED = -1;

    /** The acceptor is in Finalize, and makes no new link. */
    static final int FINALIZING = -2;

    /** The acceptor has closed the link, or has given up on it. */
    static final int CLOSED = -3;

    static ByteBuffer newInbox() {
        return ByteBuffer.allocate(4 * Integer.BYTES);
    }

    /** Reads no further than the greeting, and returns null until it is whole. */
    static @Nullable Greeting read(PeerSocket socket, ByteBuffer inbox) throws IOException {
        if (socket.read(inbox) < 0) {
            throw new EOFException("it closed the connection");
        }
        return inbox.hasRemaining()
                ? null
                : new Greeting(inbox.flip().getInt(), inbox.getInt(), inbox.getInt(), inbox.getInt());
    }

    static void refuse(PeerSocket caller, int reason) {
        new Greeting(reason, 0, 0, 0).answer(caller);
        Sockets.closeQuietly(caller.channel());
    }

    ByteBuffer encode() {
        return newInbox()
                .putInt(process)
                .putInt(credit)
                .putInt(sharedBytes)
                .putInt(serial)
                .flip();
    }

    /** A new connection always has room for these few bytes. */
    void answer(PeerSocket caller) {
        try {
            caller.write(encode());
        } catch (IOException gone) {
            // Whoever reads the connection next finds its end.
        }
    }
}
