package jrun.oob;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;
import io.netty.channel.EventLoop;
import io.netty.channel.RecvByteBufAllocator;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;

/** The network thread, and the ways between it and the owner's thread. */
@SuppressWarnings("FutureReturnValueIgnored")
final class Reactor {
    private static final int READ_BYTES = 256 << 10;
    private static final int READS_PER_TURN = 4;

    private final EventLoop loop =
            new SingleThreadIoEventLoop(null, new DefaultThreadFactory("jrun-oob", true), NioIoHandler.newFactory());
    private final RecvByteBufAllocator readBuffer = new SharedReadBuffer();
    private final Executor owner;

    Reactor(Executor owner) {
        this.owner = owner;
    }

    /** Runs the task on the network thread; false if that has stopped. */
    boolean execute(Runnable task) {
        return offer(loop, task);
    }

    /** Runs the task on the owner's thread, unless that has stopped. */
    void tellOwner(Runnable task) {
        offer(owner, task);
    }

    Future<?> schedule(Runnable task, long delayNanos) {
        return loop.schedule(task, delayNanos, TimeUnit.NANOSECONDS);
    }

    /** Repeats the task, and does not make up for the turns that a stopped process has missed. */
    void repeat(Runnable task, Duration pause) {
        loop.scheduleWithFixedDelay(task, pause.toNanos(), pause.toNanos(), TimeUnit.NANOSECONDS);
    }

    void register(Channel channel) {
        loop.register(channel);
    }

    RecvByteBufAllocator readBuffer() {
        return readBuffer;
    }

    /** Closes every channel and waits for the thread, which would hold up the JVM's exit if left in its selector. */
    void stop(Duration patience) throws InterruptedException {
        loop.shutdownGracefully(0, 0, TimeUnit.SECONDS);
        loop.awaitTermination(patience.toNanos(), TimeUnit.NANOSECONDS);
    }

    private static boolean offer(Executor executor, Runnable task) {
        try {
            executor.execute(task);
            return true;
        } catch (RejectedExecutionException stopped) {
            return false;
        }
    }

    /** One buffer serves all connections, as each takes what it needs before the next read. */
    private static final class SharedReadBuffer extends DefaultMaxMessagesRecvByteBufAllocator {
        private final ByteBuf buffer =
                Unpooled.unreleasableBuffer(Unpooled.wrappedBuffer(ByteBuffer.allocateDirect(READ_BYTES)));

        SharedReadBuffer() {
            super(READS_PER_TURN);
        }

        @Override
        public ExtendedHandle newHandle() {
            return new MaxMessageHandle() {
                @Override
                public ByteBuf allocate(ByteBufAllocator unused) {
                    return buffer.clear();
                }

                @Override
                public int guess() {
                    return READ_BYTES;
                }
            };
        }
    }
}
