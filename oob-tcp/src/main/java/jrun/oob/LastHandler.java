package jrun.oob;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandler;

/**
 * The only handler of its pipeline, which drops the events that it has no use for. Netty's adapter marks its methods
 * with an annotation, and reading that makes every JVM generate two proxy classes.
 */
interface LastHandler extends ChannelInboundHandler {
    void onFailure(Throwable cause);

    @Override
    @SuppressWarnings("deprecation") // It is so only in ChannelHandler, and not for inbound handlers.
    default void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        onFailure(cause);
    }

    @Override
    default void handlerAdded(ChannelHandlerContext context) {}

    @Override
    default void handlerRemoved(ChannelHandlerContext context) {}

    @Override
    default void channelRegistered(ChannelHandlerContext context) {}

    @Override
    default void channelUnregistered(ChannelHandlerContext context) {}

    @Override
    default void channelActive(ChannelHandlerContext context) {}

    @Override
    default void channelInactive(ChannelHandlerContext context) {}

    @Override
    default void channelReadComplete(ChannelHandlerContext context) {}

    @Override
    default void channelWritabilityChanged(ChannelHandlerContext context) {}

    @Override
    default void userEventTriggered(ChannelHandlerContext context, Object event) {}
}
