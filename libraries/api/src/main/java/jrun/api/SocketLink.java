package jrun.api;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.file.InvalidPathException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import jrun.api.wire.FrameReader;
import jrun.api.wire.ToDaemon;
import jrun.api.wire.ToRank;
import jrun.api.wire.Wire;

/**
 * The Unix socket to the daemon. Callers write what the socket takes at once; one background thread writes the rest,
 * and reads. The channel never blocks, because an interrupt would close one that does.
 */
final class SocketLink implements DaemonLink {
    private static final long EXIT_POLL_NS = 1_000_000;

    private final SocketChannel channel;
    private final Selector selector;
    private final SelectionKey key;
    private final FrameReader reader = new FrameReader();

    /** Bounded by the callers, who each wait for their own frame, and by the windows of those who await acks. */
    private final ArrayDeque<ByteBuffer> unwritten = new ArrayDeque<>();

    private long queued;
    private volatile long written;
    private volatile boolean jvmIsExiting;

    /**
     * An exiting JVM waits 300 ms for a thread in a selector. So ours then polls instead, and other shutdown hooks can
     * go on using the job.
     */
    private final Thread exitHook = new Thread("jrun-exit") {
        @Override
        public void run() {
            jvmIsExiting = true;
            selector.wakeup();
        }
    };

    private SocketLink(SocketChannel channel) throws IOException {
        this.channel = channel;
        try {
            selector = Selector.open();
            key = channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    static SocketLink connect(String path) {
        boolean interrupted = Thread.interrupted();
        try {
            return new SocketLink(SocketChannel.open(UnixDomainSocketAddress.of(path)));
        } catch (IOException | InvalidPathException e) {
            throw new JobException(
                    "cannot reach jrun's daemon at " + path + ": " + e.getMessage()
                            + ". If the job has ended, or this process is no rank of it, unset " + Wire.SOCKET_VARIABLE,
                    e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    public void start(Listener listener) {
        Thread thread = new Thread("jrun-job") {
            @Override
            public void run() {
                serve(listener);
            }
        };
        thread.setDaemon(true);
        thread.start();
        try {
            Runtime.getRuntime().addShutdownHook(exitHook);
        } catch (IllegalStateException alreadyExiting) {
            jvmIsExiting = true;
        }
    }

    @Override
    public synchronized long send(ToDaemon message) {
        unwritten.add(Wire.encode(message));
        queued++;
        if (unwritten.size() == 1 && !flush()) {
            selector.wakeup();
        }
        return queued;
    }

    @Override
    public long written() {
        return written;
    }

    @Override
    public void close() {
        try (channel;
                selector) {
            Runtime.getRuntime().removeShutdownHook(exitHook);
        } catch (IllegalStateException alreadyExiting) {
            jvmIsExiting = true;
        } catch (IOException e) {
            // The descriptors are released all the same.
        }
    }

    private void serve(Listener listener) {
        try {
            while (read(listener)) {
                long before = written;
                key.interestOps(flush() ? SelectionKey.OP_READ : SelectionKey.OP_READ | SelectionKey.OP_WRITE);
                if (written != before) {
                    listener.onWritten();
                }
                awaitReadiness();
            }
            listener.onLost("it closed the connection");
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            listener.onLost(e.toString());
        } finally {
            close();
        }
    }

    private void awaitReadiness() throws IOException {
        // Only close ends this thread, even if the application interrupts every thread that it finds.
        Thread.interrupted();
        if (!jvmIsExiting) {
            selector.select();
        } else if (selector.selectNow() == 0) {
            LockSupport.parkNanos(EXIT_POLL_NS);
        }
        selector.selectedKeys().clear();
    }

    private boolean read(Listener listener) throws IOException {
        if (reader.fill(channel) < 0) {
            return false;
        }
        List<ToRank> messages = new ArrayList<>();
        for (ByteBuffer body = reader.next(); body != null; body = reader.next()) {
            messages.add(Wire.decodeToRank(body));
        }
        if (!messages.isEmpty()) {
            listener.onMessages(messages);
        }
        return true;
    }

    /** Returns whether everything is written. After an error it is not, and the reading side reports the loss. */
    private synchronized boolean flush() {
        try {
            for (ByteBuffer frame = unwritten.peek(); frame != null; frame = unwritten.peek()) {
                channel.write(frame);
                if (frame.hasRemaining()) {
                    return false;
                }
                unwritten.remove();
                written = queued - unwritten.size();
            }
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
