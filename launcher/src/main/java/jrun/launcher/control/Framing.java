package jrun.launcher.control;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import jrun.daemon.message.Json;

/** What travels over a control socket: messages, each after its length. Both calls block. */
public final class Framing {
    private static final int MAX_MESSAGE_BYTES = 128 << 20;

    private Framing() {}

    public static void send(SocketChannel socket, Object message) throws IOException {
        byte[] body = Json.toMessage(message);
        ByteBuffer[] frame = {ByteBuffer.allocate(Integer.BYTES).putInt(0, body.length), ByteBuffer.wrap(body)};
        while (frame[1].hasRemaining()) {
            socket.write(frame);
        }
    }

    public static <I> I receive(SocketChannel socket, Class<I> type) throws IOException {
        int length = read(socket, Integer.BYTES).getInt();
        if (length < 0 || length > MAX_MESSAGE_BYTES) {
            throw new ProtocolException("a message of " + length + " bytes");
        }
        return Json.fromMessage(type, read(socket, length));
    }

    private static ByteBuffer read(SocketChannel socket, int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        while (bytes.hasRemaining()) {
            if (socket.read(bytes) < 0) {
                throw new EOFException("the connection has ended");
            }
        }
        return bytes.flip();
    }
}
