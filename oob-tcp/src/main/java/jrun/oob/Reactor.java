package jrun.oob;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.RecvByteBufAllocator;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.Future;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;

/** The network thread, and the ways between it and the owner's thread. */
@SuppressWarnings("FutureReturnValueIgnored")
final class Reactor {
    private static final int MIN_READ_BYTES = 2 << 10;
    private static final int MAX_READ_BYTES = 256 << 10;
    private static final int READS_PER_TURN = 4;

    private final RecvByteBufAllocator readBuffers = new AdaptiveRecvByteBufAllocator(
                    MIN_READ_BYTES, MIN_READ_BYTES, MAX_READ_BYTES)
            .maxMessagesPerRead(READS_PER_TURN);
    private final EventLoop loop =
            new SingleThreadIoEventLoop(null, new DefaultThreadFactory("jrun-oob", true), NioIoHandler.newFactory());
    private final Executor owner;
    private volatile boolean silenced;

    Reactor(Executor owner) {
        this.owner = owner;
    }

    /** Its connections have no time-out of their own, and are still read after a write has failed. */
    Bootstrap newClient() {
        return new Bootstrap()
                .group(loop)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, 0)
                .option(ChannelOption.AUTO_CLOSE, false)
                .option(ChannelOption.RECVBUF_ALLOCATOR, readBuffers);
    }

    ServerBootstrap newServer() {
        return new ServerBootstrap()
                .group(loop)
                .childOption(ChannelOption.AUTO_CLOSE, false)
                .childOption(ChannelOption.RECVBUF_ALLOCATOR, readBuffers);
    }

    /** Runs the task on the network thread; false if that has stopped. */
    boolean execute(Runnable task) {
        return offer(loop, task);
    }

    /** Runs the task on the owner's thread, unless that has stopped. */
    void tellOwner(Runnable task) {
        offer(owner, task);
    }

    /** Calls the owner back, unless it has closed the network by then. */
    void callBack(Runnable callback) {
        tellOwner(() -> {
            if (!silenced) {
                callback.run();
            }
        });
    }

    /** Ends all calls back. */
    void silence() {
        silenced = true;
    }

    boolean isSilenced() {
        return silenced;
    }

    Future<?> schedule(Runnable task, long delayNanos) {
        return loop.schedule(task, delayNanos, TimeUnit.NANOSECONDS);
    }

    /** Repeats the task, and does not make up for the turns that a stopped process has missed. */
    void repeat(Runnable task, Duration pause) {
        loop.scheduleWithFixedDelay(task, pause.toNanos(), pause.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** Closes every channel and waits for the thread, which would hold up the JVM's exit if left in its selector. */
    void stop(Duration timeout) throws InterruptedException {
        loop.shutdownGracefully(0, 0, TimeUnit.SECONDS);
        loop.awaitTermination(timeout.toNanos(), TimeUnit.NANOSECONDS);
    }

    private static boolean offer(Executor executor, Runnable task) {
        try {
            executor.execute(task);
            return true;
        } catch (RejectedExecutionException stopped) {
            return false;
        }
    }
}
