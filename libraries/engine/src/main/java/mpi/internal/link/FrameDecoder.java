package mpi.internal.link;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import mpi.internal.data.Memory;

/** Cuts the bytes of a socket into frames. */
final class FrameDecoder {
    /** The bytes from {@link #parsed} to position are undelivered. */
    private final Staging in = new Staging();

    private int parsed;
    private int frameAt;

    /** Where to put more bytes. It has room once {@link #next} has returned false. */
    ByteBuffer room() {
        return in.bytes;
    }

    /** Moves on to the next frame, if all of it is there. */
    boolean next(Header header) throws ProtocolException {
        int frameBytes = StreamFormat.HEADER_BYTES;
        if (undelivered() >= frameBytes) {
            header.read(in.bytes, parsed);
            if (header.length > StreamFormat.MAX_PAYLOAD) {
                throw new ProtocolException("a frame of " + header.length + " bytes arrived");
            }
            frameBytes = StreamFormat.sizeOf(header);
        }
        if (undelivered() < frameBytes) {
            makeRoomFor(frameBytes);
            return false;
        }
        frameAt = parsed;
        parsed += frameBytes;
        return true;
    }

    Memory memory() {
        return in.memory;
    }

    int payloadAt() {
        return frameAt + StreamFormat.HEADER_BYTES;
    }

    int acknowledgement() {
        return in.bytes.getInt(frameAt + StreamFormat.ACKNOWLEDGEMENT_AT);
    }

    private int undelivered() {
        return in.bytes.position() - parsed;
    }

    private void makeRoomFor(int frameBytes) {
        int undelivered = undelivered();
        if (undelivered == 0 || parsed + frameBytes > in.bytes.capacity()) {
            ByteBuffer old = in.bytes;
            in.reset(frameBytes);
            in.bytes.put(0, old, parsed, undelivered).position(undelivered);
            parsed = 0;
        }
    }
}
