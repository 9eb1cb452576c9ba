package jrun.oob;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.MessageToMessageEncoder;
import java.util.List;

/**
 * Makes frames of messages, which are {@link ByteBuf}s, of receipts, and of signals, which are {@link Frame}s. A
 * payload is a slice of its message, so a broadcast is in memory once.
 */
final class MessageEncoder extends MessageToMessageEncoder<Object> {
    private static final List<Receipt.Kind> KINDS = List.of(Receipt.Kind.values());

    MessageEncoder() {
        super(Object.class);
    }

    @Override
    protected void encode(ChannelHandlerContext context, Object item, List<Object> out) {
        if (item instanceof Receipt receipt) {
            out.add(Unpooled.buffer(Frame.HEADER_BYTES + Frame.RECEIPT_BYTES)
                    .writeInt(Frame.RECEIPT.header(Frame.RECEIPT_BYTES))
                    .writeByte(KINDS.indexOf(receipt.kind()))
                    .writeInt(receipt.link())
                    .writeInt(receipt.connection())
                    .writeLong(receipt.received()));
        } else if (!(item instanceof ByteBuf message)) {
            out.add(Unpooled.copyInt(((Frame) item).header(0)));
        } else if (message.readableBytes() <= Frame.MAX_PAYLOAD_BYTES) {
            addFrame(Frame.MESSAGE, message, out);
        } else {
            out.add(Unpooled.copyInt(Frame.BEGIN.header(Integer.BYTES), message.readableBytes()));
            while (message.isReadable()) {
                addFrame(Frame.PART, message, out);
            }
        }
    }

    private static void addFrame(Frame kind, ByteBuf message, List<Object> out) {
        int length = Math.min(message.readableBytes(), Frame.MAX_PAYLOAD_BYTES);
        out.add(Unpooled.copyInt(kind.header(length)));
        out.add(message.readRetainedSlice(length));
    }
}
