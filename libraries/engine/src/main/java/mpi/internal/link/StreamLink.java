package mpi.internal.link;

import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import jrun.net.Sockets;
import mpi.internal.data.Region;

/** A link through a Unix socket, for two ranks of a host that have no room to share memory. */
public final class StreamLink implements FrameLink {
    private final SocketChannel channel;
    private final Header header = new Header();
    private final FrameDecoder in = new FrameDecoder();

    /** At most one frame, of which the bytes from position to limit are unwritten. */
    private final Staging out = new Staging();

    public StreamLink(SocketChannel channel) {
        this.channel = channel;
        out.bytes.limit(0);
    }

    @Override
    public int maxPayload() {
        return StreamFormat.MAX_PAYLOAD;
    }

    @Override
    public boolean offer(Header frame, Region data, long offset) {
        if (!flush()) {
            return false;
        }
        int frameBytes = StreamFormat.sizeOf(frame);
        out.reset(frameBytes);
        frame.write(out.bytes, 0);
        data.read(offset, out.memory, StreamFormat.HEADER_BYTES, frame.length);
        out.bytes.limit(frameBytes);
        flush();
        return true;
    }

    @Override
    public boolean flush() {
        if (out.bytes.hasRemaining()) {
            try {
                channel.write(out.bytes);
            } catch (IOException closed) {
                // What the peer sent before may still be unread, so it is poll that reports the end.
                out.bytes.limit(0);
            }
        }
        return !out.bytes.hasRemaining();
    }

    @Override
    public boolean poll(Receiver receiver) throws IOException {
        int count = channel.read(in.room());
        if (count < 0) {
            throw new EOFException("the connection was closed");
        }
        while (count > 0 && in.next(header)) {
            receiver.onFrame(header, in.memory(), in.payloadAt());
        }
        return count > 0;
    }

    @Override
    public SocketChannel channel() {
        return channel;
    }

    @Override
    public int beforeSleep(boolean wantsRoom) {
        return wantsRoom ? SelectionKey.OP_READ | SelectionKey.OP_WRITE : SelectionKey.OP_READ;
    }

    @Override
    public void afterSleep() {}

    @Override
    public void onSelected() {}

    /** Closing a socket with unread input would give the peer a reset in place of an orderly end. */
    @Override
    public boolean finish() {
        try {
            channel.shutdownOutput();
            return false;
        } catch (IOException closed) {
            return true;
        }
    }

    @Override
    public void close() {
        Sockets.closeQuietly(channel);
    }
}
