package jrun.oob;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.CorruptedFrameException;
import io.netty.handler.codec.MessageToMessageDecoder;
import java.nio.ByteBuffer;
import java.util.List;

/** Turns whole frames into messages, which are byte arrays, receipts, and signals, which are {@link Frame}s. */
final class MessageDecoder extends MessageToMessageDecoder<ByteBuf> {
    private static final ByteBuffer NONE = ByteBuffer.allocate(0);
    private static final List<Receipt.Kind> KINDS = List.of(Receipt.Kind.values());

    /** The message that is arriving in parts. */
    private ByteBuffer partial = NONE;

    MessageDecoder() {
        super(ByteBuf.class);
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf frame, List<Object> out) {
        Frame kind = Frame.kindOf(frame.readInt());
        int length = frame.readableBytes();
        boolean expected = switch (kind) {
            case MESSAGE -> !partial.hasRemaining();
            case BEGIN -> !partial.hasRemaining() && length == Integer.BYTES;
            case PART -> length > 0 && length <= partial.remaining();
            case HEARTBEAT, PAUSE, RESUME, GOODBYE -> length == 0;
            case RECEIPT -> length == Frame.RECEIPT_BYTES && frame.getUnsignedByte(frame.readerIndex()) < KINDS.size();
        };
        if (!expected) {
            throw new CorruptedFrameException("an unexpected " + kind + " frame of " + length + " bytes");
        }
        switch (kind) {
            case MESSAGE -> out.add(ByteBufUtil.getBytes(frame));
            case BEGIN -> begin(frame.readUnsignedInt());
            case PART -> {
                frame.readBytes(partial.array(), partial.position(), length);
                if (!partial.position(partial.position() + length).hasRemaining()) {
                    out.add(partial.array());
                    partial = NONE;
                }
            }
            case HEARTBEAT, PAUSE, RESUME, GOODBYE -> out.add(kind);
            case RECEIPT ->
                out.add(new Receipt(KINDS.get(frame.readByte()), frame.readInt(), frame.readInt(), frame.readLong()));
        }
    }

    private void begin(long length) {
        if (length == 0 || length > Connection.MAX_MESSAGE_BYTES) {
            throw new CorruptedFrameException(
                    "a message of " + length + " bytes; the limit is " + Connection.MAX_MESSAGE_BYTES);
        }
        partial = ByteBuffer.allocate((int) length);
    }
}
