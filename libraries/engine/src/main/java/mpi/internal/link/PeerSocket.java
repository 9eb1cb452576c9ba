package mpi.internal.link;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/** The bytes of one connection, in clear or encrypted. No method blocks. */
public sealed interface PeerSocket permits PlainSocket, TlsSocket {
    SocketChannel channel();

    /** Returns how many bytes it gave, or -1 once the other side has closed. */
    int read(ByteBuffer to) throws IOException;

    /** Whether {@link #read} may have more, of which no selector will tell. */
    boolean hasUnread();

    /** Takes what it can, and returns whether the kernel now has all of it, and all that was taken before. */
    boolean write(ByteBuffer from) throws IOException;
}
