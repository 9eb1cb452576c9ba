package jrun.oob;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.io.EOFException;
import java.nio.ByteBuffer;
import java.util.List;
import jrun.net.Handshake;

/** Runs one side of a {@link Handshake}. It is the only handler until {@link OpenConnections#add} replaces it. */
// A write that fails is not reported: the read side reports the end, after all that the peer had sent.
@SuppressWarnings("FutureReturnValueIgnored")
abstract class HandshakeHandler extends ByteToMessageDecoder {
    final Channel channel;

    private final Handshake handshake;
    private boolean closed;

    HandshakeHandler(Channel channel, Handshake handshake) {
        this.channel = channel;
        this.handshake = handshake;
    }

    abstract void onStep(Handshake.Step step);

    /** The connection ended, and not by {@link #close}. An EOFException says that the peer closed it. */
    abstract void onEnded(Throwable cause);

    final void send(ByteBuffer bytes) {
        channel.writeAndFlush(Unpooled.wrappedBuffer(bytes));
    }

    final void close() {
        closed = true;
        channel.close();
    }

    final void end(Throwable cause) {
        if (!closed) {
            close();
            onEnded(cause);
        }
    }

    @Override
    protected final void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        if (closed) {
            in.skipBytes(in.readableBytes());
            return;
        }
        ByteBuffer bytes = in.nioBuffer();
        Handshake.Step step = handshake.read(bytes);
        in.skipBytes(in.readableBytes() - bytes.remaining());
        if (step != null) {
            onStep(step);
        }
    }

    @Override
    public final void channelInactive(ChannelHandlerContext context) {
        end(new EOFException("it hung up"));
    }

    @Override
    public final void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        end(cause);
    }
}
