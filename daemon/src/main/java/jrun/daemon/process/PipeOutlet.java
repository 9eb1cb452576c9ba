package jrun.daemon.process;

import java.io.FileInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import jrun.daemon.job.Ranks;
import jrun.daemon.os.Threads;

/**
 * Reads one pipe of a rank, on a thread of its own, when asked to. It opens the pipe anew through {@code /proc}: the
 * stream that {@link Process} offers cannot be interrupted, and is closed when the rank exits, under its children.
 */
final class PipeOutlet implements Ranks.Outlet {
    /** Most ranks say little, so the buffer grows only for those that fill it. */
    private static final int FIRST_BUFFER_BYTES = 4 << 10;

    private static final int PIPE_BYTES = 64 << 10;

    private final FileInputStream pipe;
    private final Executor loop;
    private final BlockingQueue<Consumer<byte[]>> request = new ArrayBlockingQueue<>(1);
    private final Thread thread;
    private volatile boolean waitingForBytes;

    PipeOutlet(long pid, int descriptor, Executor loop) throws IOException {
        this.pipe = new FileInputStream("/proc/" + pid + "/fd/" + descriptor);
        this.loop = loop;
        this.thread = Threads.start("output of " + pid, this::serve);
    }

    @Override
    public void read(Consumer<byte[]> then) {
        request.add(then);
    }

    @Override
    public boolean isDry() {
        try {
            return pipe.available() == 0 && waitingForBytes;
        } catch (IOException closed) {
            return true;
        }
    }

    @Override
    public void close() {
        thread.interrupt();
    }

    private void serve() {
        ByteBuffer buffer = ByteBuffer.allocateDirect(FIRST_BUFFER_BYTES);
        try (pipe) {
            while (true) {
                Consumer<byte[]> then = request.take();
                byte[] data = readOnce(buffer.clear());
                loop.execute(() -> then.accept(data));
                if (data.length == buffer.capacity() && data.length < PIPE_BYTES) {
                    buffer = ByteBuffer.allocateDirect(PIPE_BYTES);
                }
            }
        } catch (InterruptedException | IOException closed) {
            // Nobody wants more.
        }
    }

    private byte[] readOnce(ByteBuffer buffer) throws IOException {
        waitingForBytes = true;
        pipe.getChannel().read(buffer);
        waitingForBytes = false;
        byte[] data = new byte[buffer.flip().remaining()];
        buffer.get(data);
        return data;
    }
}
