package mpi.internal.connect;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import jrun.net.Handshake;
import org.jspecify.annotations.Nullable;

/** Feeds a handshake from a socket. */
final class Handshaking {
    private static final int LONGEST_MESSAGE_BYTES = 128;

    private Handshaking() {}

    /** Returns null if more must arrive. The two sides take turns, so this never reads what follows the handshake. */
    static Handshake.@Nullable Step read(SocketChannel channel, Handshake handshake) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(LONGEST_MESSAGE_BYTES);
        if (channel.read(bytes) < 0) {
            throw new EOFException();
        }
        return handshake.read(bytes.flip());
    }
}
