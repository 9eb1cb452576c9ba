package mpi.internal.link;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLEngineResult.Status;
import javax.net.ssl.SSLException;

/**
 * A connection through TLS. Reading and writing also move TLS's own messages, so its handshake needs no call of its
 * own: until that is over, nothing is given or taken.
 */
public final class TlsSocket implements PeerSocket {
    /** How many records one system call moves, once the connection has carried a long message. */
    private static final int BATCH_RECORDS = 4;

    private final SocketChannel channel;
    private final SSLEngine engine;
    private final int recordBytes;
    private final ByteBuffer nothing = ByteBuffer.allocate(0);

    // In each, the bytes from position to limit have yet to be passed on. The JDK's ciphers are quickest on the heap.
    private final ByteBuffer decrypted;
    private ByteBuffer incoming;
    private ByteBuffer outgoing;

    public TlsSocket(SocketChannel channel, SSLEngine engine) throws SSLException {
        this.channel = channel;
        this.engine = engine;
        recordBytes = engine.getSession().getPacketBufferSize();
        decrypted = ByteBuffer.allocate(recordBytes).flip();
        incoming = ByteBuffer.allocate(recordBytes).flip();
        outgoing = ByteBuffer.allocate(recordBytes).flip();
        engine.beginHandshake();
    }

    @Override
    public SocketChannel channel() {
        return channel;
    }

    @Override
    public int read(ByteBuffer to) throws IOException {
        int start = to.position();
        while (to.hasRemaining()) {
            if (decrypted.hasRemaining()) {
                int count = Math.min(decrypted.remaining(), to.remaining());
                to.put(decrypted.array(), decrypted.position(), count);
                decrypted.position(decrypted.position() + count);
            } else if (!decrypt()) {
                // With something to give, another system call would only delay it.
                int count = to.position() > start ? 0 : fill();
                if (count <= 0) {
                    return count < 0 ? -1 : to.position() - start;
                }
            }
        }
        return to.position() - start;
    }

    @Override
    public boolean hasUnread() {
        return decrypted.hasRemaining() || incoming.hasRemaining();
    }

    @Override
    public boolean write(ByteBuffer from) throws IOException {
        do {
            if (outgoing.hasRemaining()) {
                channel.write(outgoing);
            }
        } while (!outgoing.hasRemaining() && encrypt(from));
        return !outgoing.hasRemaining() && !from.hasRemaining();
    }

    /** Decrypts one record, and returns whether a whole one was there. */
    private boolean decrypt() throws IOException {
        if (!incoming.hasRemaining()) {
            return false;
        }
        SSLEngineResult result;
        try {
            result = checked(engine.unwrap(incoming, decrypted.clear()));
        } finally {
            decrypted.flip();
        }
        if (result.getHandshakeStatus() != HandshakeStatus.NOT_HANDSHAKING) {
            write(nothing);
        }
        return result.bytesConsumed() > 0;
    }

    private int fill() throws IOException {
        boolean wasFull = incoming.limit() == incoming.capacity();
        incoming = wasFull && incoming.capacity() == recordBytes
                ? ByteBuffer.allocate(BATCH_RECORDS * recordBytes).put(incoming)
                : incoming.compact();
        try {
            return channel.read(incoming);
        } finally {
            incoming.flip();
        }
    }

    /** Fills the empty outgoing buffer, and returns whether there was anything to put in it. */
    private boolean encrypt(ByteBuffer from) throws SSLException {
        if (from.remaining() > recordBytes && outgoing.capacity() == recordBytes) {
            outgoing = ByteBuffer.allocate(BATCH_RECORDS * recordBytes);
        }
        outgoing.clear();
        try {
            boolean produced = true;
            while (produced && outgoing.remaining() >= recordBytes && (from.hasRemaining() || hasOwnMessage())) {
                produced = checked(engine.wrap(from, outgoing)).bytesProduced() > 0;
            }
        } finally {
            outgoing.flip();
        }
        return outgoing.hasRemaining();
    }

    private boolean hasOwnMessage() {
        return engine.getHandshakeStatus() == HandshakeStatus.NEED_WRAP;
    }

    private SSLEngineResult checked(SSLEngineResult result) throws SSLException {
        if (result.getStatus() == Status.CLOSED || result.getStatus() == Status.BUFFER_OVERFLOW) {
            throw new SSLException("TLS cannot go on: " + result.getStatus());
        }
        if (result.getHandshakeStatus() == HandshakeStatus.NEED_TASK) {
            for (Runnable task = engine.getDelegatedTask(); task != null; task = engine.getDelegatedTask()) {
                task.run();
            }
        }
        return result;
    }
}
