package jrun.launcher.console;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.util.Arrays;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import jrun.os.ErrorText;
import jrun.os.Threads;

/** Reads jrun's stdin, on a thread of its own, and only when a rank is ready for more. */
final class StdinReader {
    private static final int PIECE_BYTES = 256 << 10;
    private static final long RETRY_MS = 100;

    private final Streams.Source stdin;
    private final Executor loop;
    private final Consumer<String> warn;
    private final BlockingQueue<Consumer<byte[]>> request = new ArrayBlockingQueue<>(1);
    private final Thread thread = Threads.create("stdin", this::serve);

    StdinReader(Streams.Source stdin, Executor loop, Consumer<String> warn) {
        this.stdin = stdin;
        this.loop = loop;
        this.warn = warn;
    }

    void read(Consumer<byte[]> then) {
        request.add(then);
        if (thread.getState() == Thread.State.NEW) {
            thread.start();
        }
    }

    void close() {
        thread.interrupt();
    }

    private void serve() {
        ByteBuffer buffer = ByteBuffer.allocate(PIECE_BYTES);
        try {
            while (true) {
                Consumer<byte[]> then = request.take();
                byte[] piece = Arrays.copyOf(buffer.array(), fill(buffer.clear()));
                loop.execute(() -> then.accept(piece));
            }
        } catch (InterruptedException | ClosedChannelException closed) {
            // The job is over.
        }
    }

    /** Returns 0 at the end. */
    private int fill(ByteBuffer buffer) throws InterruptedException, ClosedChannelException {
        while (true) {
            try {
                int count = stdin.read(buffer);
                if (count != 0) {
                    return Math.max(count, 0);
                }
            } catch (ClosedChannelException e) {
                throw e;
            } catch (IOException e) {
                warnUnlessWriteOnly(e);
                return 0;
            }
            Thread.sleep(RETRY_MS);
        }
    }

    /** nohup leaves stdin open for writing only, which means no input. */
    private void warnUnlessWriteOnly(IOException failure) {
        if (!"Bad file descriptor".equals(failure.getMessage())) {
            loop.execute(() -> warn.accept("cannot read stdin: " + ErrorText.describe(failure)));
        }
    }
}
