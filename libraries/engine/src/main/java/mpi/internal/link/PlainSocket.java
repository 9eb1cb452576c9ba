package mpi.internal.link;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/** A connection in clear. */
public record PlainSocket(SocketChannel channel) implements PeerSocket {
    @Override
    public int read(ByteBuffer to) throws IOException {
        return channel.read(to);
    }

    @Override
    public boolean hasUnread() {
        return false;
    }

    @Override
    public boolean write(ByteBuffer from) throws IOException {
        if (from.hasRemaining()) {
            channel.write(from);
        }
        return !from.hasRemaining();
    }
}
