package jrun.oob;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import jrun.net.Handshake;

/** A peer on a plain socket, which does only what a test tells it to: no heartbeats, and no reading. */
record RawPeer(Socket socket) implements AutoCloseable {
    RawPeer {
        try {
            socket.setSoTimeout((int) Endpoint.LONG.toMillis());
        } catch (SocketException e) {
            throw new IllegalStateException(e);
        }
    }

    static RawPeer connect(InetSocketAddress address) throws IOException {
        return new RawPeer(new Socket(address.getAddress(), address.getPort()));
    }

    /** Sends a Hello to peer 0, and returns the proof that would finish the handshake. */
    ByteBuffer greet(Handshake.Dialer handshake) throws IOException {
        write(handshake.hello());
        return ((Handshake.Verified) step(handshake)).proof();
    }

    void authenticate(int name) throws IOException {
        Handshake.Dialer handshake = new Handshake.Dialer(Endpoint.SECRET, name, 0);
        write(greet(handshake));
        if (!(step(handshake) instanceof Handshake.Established)) {
            throw new IOException("no welcome");
        }
    }

    Handshake.Step step(Handshake handshake) throws IOException {
        Handshake.Step step = null;
        while (step == null) {
            step = handshake.read(ByteBuffer.wrap(new byte[] {read(1).get()}));
        }
        return step;
    }

    ByteBuffer read(int count) throws IOException {
        return ByteBuffer.wrap(socket.getInputStream().readNBytes(count));
    }

    /** That of the next frame that is no heartbeat. */
    int nextHeader() throws IOException {
        int header = read(Frame.HEADER_BYTES).getInt();
        return header == Frame.HEARTBEAT.header(0) ? nextHeader() : header;
    }

    void write(ByteBuffer bytes) throws IOException {
        socket.getOutputStream().write(bytes.array(), bytes.position(), bytes.remaining());
    }

    void writeHeader(Frame kind, int length) throws IOException {
        write(ByteBuffer.allocate(Frame.HEADER_BYTES).putInt(0, kind.header(length)));
    }

    /** Waits for the other side to hang up, and returns how many bytes it sent before. */
    int awaitHangUp() throws IOException {
        int count = 0;
        try {
            while (socket.getInputStream().read() >= 0) {
                count++;
            }
            return count;
        } catch (SocketException reset) {
            return count;
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
