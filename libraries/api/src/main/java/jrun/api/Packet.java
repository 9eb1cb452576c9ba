package jrun.api;

import java.nio.ByteBuffer;

/**
 * What ranks say to each other through the daemons. A message is a {@code FIRST} packet and as many {@code MORE} as it
 * needs, with no other message to that rank in between. Each costs its sender {@link #cost} until it is acknowledged.
 *
 * <pre>
 * FIRST   tag, length, bytes
 * MORE    bytes
 * CANCEL                       the unfinished message will not be finished
 * ACK     cost                 so much has been taken in
 * </pre>
 */
final class Packet {
    static final byte FIRST = 1;
    static final byte MORE = 2;
    static final byte CANCEL = 3;
    static final byte ACK = 4;

    static final int MAX_MESSAGE_BYTES = 256 << 20;
    static final int MAX_CHUNK_BYTES = 64 << 10;

    /** About what the objects round a packet take, so that empty messages are bounded too. */
    private static final int OVERHEAD_BYTES = 256;

    private Packet() {}

    static int cost(int bytes) {
        return bytes + OVERHEAD_BYTES;
    }

    static byte[] chunk(int tag, byte[] message, int offset, int length) {
        ByteBuffer packet = offset == 0
                ? ByteBuffer.allocate(9 + length).put(FIRST).putInt(tag).putInt(message.length)
                : ByteBuffer.allocate(1 + length).put(MORE);
        return packet.put(message, offset, length).array();
    }

    static byte[] cancel() {
        return new byte[] {CANCEL};
    }

    static byte[] ack(int cost) {
        return ByteBuffer.allocate(5).put(ACK).putInt(cost).array();
    }
}
