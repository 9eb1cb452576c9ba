package jrun.oob;

import java.net.ProtocolException;
import java.nio.ByteBuffer;

/** Turns a link's bytes, cut anywhere, into messages and signals. Payloads are copied once, into their message. */
final class FrameDecoder {
    private static final byte[] NONE = {};

    private final Sink sink;
    private final ByteBuffer word = ByteBuffer.allocate(Integer.BYTES);
    private State state = State.HEADER;
    private byte[] message = NONE;
    private int filled;
    private int frameEnd;

    /** Takes what was decoded. */
    interface Sink {
        void onMessage(byte[] message);

        /** Takes a frame that is no part of a message. */
        void onSignal(Frame signal);
    }

    private enum State {
        HEADER,
        MESSAGE_LENGTH,
        PAYLOAD
    }

    FrameDecoder(Sink sink) {
        this.sink = sink;
    }

    /** Takes all the bytes. After an exception the decoder is of no more use. */
    void decode(ByteBuffer in) throws ProtocolException {
        while (in.hasRemaining()) {
            if (state == State.PAYLOAD) {
                int count = Math.min(in.remaining(), frameEnd - filled);
                in.get(message, filled, count);
                filled += count;
                endFrameIfFull();
            } else if (!word.put(in.get()).hasRemaining()) {
                int value = word.clear().getInt(0);
                if (state == State.HEADER) {
                    onHeader(value);
                } else {
                    onMessageLength(value);
                }
            }
        }
    }

    private void onHeader(int header) throws ProtocolException {
        Frame kind = Frame.kindOf(header);
        int length = Frame.lengthOf(header);
        if (kind == null) {
            throw new ProtocolException("a frame of unknown kind, with header " + Integer.toHexString(header));
        }
        if (length > Frame.MAX_PAYLOAD_BYTES) {
            throw new ProtocolException("a frame of " + length + " bytes; the limit is " + Frame.MAX_PAYLOAD_BYTES);
        }
        int missing = message.length - filled;
        boolean fits = switch (kind) {
            case MESSAGE -> missing == 0;
            case BEGIN -> missing == 0 && length == Integer.BYTES;
            case PART -> length > 0 && length <= missing;
            case HEARTBEAT, PAUSE, RESUME, GOODBYE -> length == 0;
        };
        if (!fits) {
            throw new ProtocolException("an unexpected " + kind + " frame of " + length + " bytes");
        }
        switch (kind) {
            case MESSAGE -> {
                message = new byte[length];
                startPayload(length);
            }
            case BEGIN -> state = State.MESSAGE_LENGTH;
            case PART -> startPayload(length);
            default -> sink.onSignal(kind);
        }
    }

    private void onMessageLength(int length) throws ProtocolException {
        if (length <= 0 || length > Link.MAX_MESSAGE_BYTES) {
            throw new ProtocolException("a message of " + Integer.toUnsignedString(length) + " bytes; the limit is "
                    + Link.MAX_MESSAGE_BYTES);
        }
        message = new byte[length];
        state = State.HEADER;
    }

    private void startPayload(int length) {
        state = State.PAYLOAD;
        frameEnd = filled + length;
        endFrameIfFull();
    }

    private void endFrameIfFull() {
        if (filled == frameEnd) {
            state = State.HEADER;
        }
        if (filled == message.length) {
            byte[] whole = message;
            message = NONE;
            filled = 0;
            sink.onMessage(whole);
        }
    }
}
