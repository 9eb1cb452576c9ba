package jrun.daemon.process;

import java.io.FileInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import jrun.daemon.job.Ranks;
import jrun.os.Threads;

/**
 * Reads one pipe of a rank, on a thread of its own, when asked to. It opens the pipe anew through {@code /proc}: the
 * stream that {@link Process} offers cannot be interrupted, and is closed when the rank exits, under its children.
 */
final class PipeOutlet implements Ranks.Outlet {
    /** Most ranks say little, so the buffer grows only for those that fill it. */
    private static final int FIRST_BUFFER_BYTES = 4 << 10;

    /** Less than a fast writer takes to fill the pipe. */
    private static final long FLOOD_PAUSE_NS = 50_000;

    private final FileInputStream pipe;
    private final int pieceBytes;
    private final Executor loop;
    private final BlockingQueue<Consumer<byte[]>> request = new ArrayBlockingQueue<>(1);
    private final Thread thread;
    private volatile boolean waitingForBytes;

    /** @param pieceBytes how much of a flood is passed on at once */
    PipeOutlet(long pid, int descriptor, int pieceBytes, Executor loop) throws IOException {
        this.pipe = new FileInputStream("/proc/" + pid + "/fd/" + descriptor);
        this.pieceBytes = pieceBytes;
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
                byte[] data = readPiece(buffer.clear());
                loop.execute(() -> then.accept(data));
                if (data.length == buffer.capacity() && data.length < pieceBytes) {
                    buffer = ByteBuffer.allocateDirect(pieceBytes);
                }
            }
        } catch (InterruptedException | IOException closed) {
            // Nobody wants more.
        }
    }

    private byte[] readPiece(ByteBuffer buffer) throws IOException {
        waitingForBytes = true;
        pipe.getChannel().read(buffer);
        waitingForBytes = false;
        // Each piece crosses five threads on its way, so a flood is gathered into few.
        while (buffer.position() >= FIRST_BUFFER_BYTES && buffer.hasRemaining() && isFlowing()) {
            pipe.getChannel().read(buffer);
        }
        byte[] data = new byte[buffer.flip().remaining()];
        buffer.get(data);
        return data;
    }

    private boolean isFlowing() throws IOException {
        if (pipe.available() == 0) {
            LockSupport.parkNanos(FLOOD_PAUSE_NS);
        }
        return pipe.available() > 0;
    }
}
