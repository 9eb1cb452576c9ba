package jrun.launcher.control;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import jrun.protocol.json.Json;

/** What travels over a control socket: messages, each after its length. Both calls block. */
public final class Framing {
    private static final int MAX_MESSAGE_BYTES = 128 << 20;

    private Framing() {}

    public static void send(SocketChannel socket, Object message) throws IOException {
        byte[] body = Json.toMessage(message);
        DataOutputStream out = new DataOutputStream(Channels.newOutputStream(socket));
        out.writeInt(body.length);
        out.write(body);
    }

    public static <I> I receive(SocketChannel socket, Class<I> type) throws IOException {
        DataInputStream in = new DataInputStream(Channels.newInputStream(socket));
        int length = in.readInt();
        if (length < 0 || length > MAX_MESSAGE_BYTES) {
            throw new ProtocolException("a message of " + length + " bytes");
        }
        byte[] body = new byte[length];
        in.readFully(body);
        return Json.fromMessage(type, ByteBuffer.wrap(body));
    }
}
