package jrun.launcher.console;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import jrun.os.Threads;

/** One of jrun's output streams, written in order by a thread of its own. The daemons' credits bound it. */
final class StreamWriter {
    private static final long RETRY_NS = 1_000_000;
    private static final byte[] NOTHING = {};

    /** Small enough for a slow reader to be seen making progress. */
    private static final int WATCHED_SLICE_BYTES = 4 << 10;

    private static final int KEPT_PIECE_BYTES = 256 << 10;

    private final Streams.Sink sink;
    private final Executor loop;
    private final Consumer<IOException> failed;
    private final BlockingQueue<Runnable> writes = new LinkedBlockingQueue<>();
    private final Deque<Runnable> unconfirmed = new ArrayDeque<>();
    private final AtomicLong progress = new AtomicLong();
    private volatile boolean watched;
    private long takenAtLastCheck;
    private long added;
    private long addedAtLastCheck;
    private boolean dropping;
    private boolean finished;

    // These belong to the writing thread.
    private boolean hadContent;
    private boolean sinkFinished;
    private boolean midLine;
    private boolean broken;

    StreamWriter(Streams.Sink sink, Executor loop, Consumer<IOException> failed) {
        this.sink = sink;
        this.loop = loop;
        this.failed = failed;
    }

    /** What the user asked for, so a failure to write it is reported. */
    void add(Content content, Runnable written) {
        enqueue(() -> writeContent(content), written);
    }

    void addAll(Console.Kept kept, Runnable written) {
        enqueue(() -> writeKept(kept), written);
    }

    /** jrun's own words, which start on a line of their own. */
    void addLine(byte[] line) {
        enqueue(
                () -> {
                    writeOwn(midLine ? new byte[] {'\n'} : NOTHING);
                    writeOwn(line);
                    midLine = false;
                },
                () -> {});
    }

    void addText(byte[] text) {
        enqueue(() -> writeOwn(text), () -> {});
    }

    void whenFlushed(Runnable then) {
        if (unconfirmed.isEmpty()) {
            loop.execute(then);
        } else {
            enqueue(() -> {}, then);
        }
    }

    /** Runs {@code then} once all has arrived. Whatever is added later is dropped. */
    void finish(Runnable then) {
        if (added == 0) {
            loop.execute(then);
        } else {
            enqueue(this::finishSink, then);
        }
        finished = true;
    }

    int backlog() {
        return unconfirmed.size();
    }

    /**
     * Gives up on a reader that has taken nothing since the last call, and says so first.
     *
     * @param evenIfSlow also on one that has not taken all that was waiting then
     */
    void dropIfStuck(boolean evenIfSlow, Runnable dropped) {
        watched = true;
        long taken = progress.get();
        boolean behind = added - unconfirmed.size() < addedAtLastCheck;
        if (behind && (evenIfSlow || taken == takenAtLastCheck)) {
            dropped.run();
            dropping = true;
            writes.clear();
            writes.add(this::finishSink);
            while (!unconfirmed.isEmpty()) {
                unconfirmed.remove().run();
            }
        }
        addedAtLastCheck = added;
        takenAtLastCheck = taken;
    }

    private void enqueue(Runnable write, Runnable written) {
        if (dropping || finished) {
            loop.execute(written);
        } else {
            if (added++ == 0) {
                Threads.start("console", this::serve);
            }
            unconfirmed.add(written);
            writes.add(write);
        }
    }

    private void confirm() {
        if (!dropping) {
            unconfirmed.remove().run();
        }
    }

    private void serve() {
        try {
            while (!sinkFinished) {
                writes.take().run();
                loop.execute(this::confirm);
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException("nothing interrupts this thread", e);
        }
    }

    private void writeContent(Content content) {
        try {
            byte[] bytes = broken ? NOTHING : content.bytes();
            hadContent = true;
            progress.incrementAndGet();
            write(bytes);
            midLine = bytes.length == 0 ? midLine : bytes[bytes.length - 1] != '\n';
        } catch (IOException e) {
            broken = true;
            loop.execute(() -> failed.accept(e));
        }
    }

    private void writeKept(Console.Kept kept) {
        try (InputStream in = kept.open()) {
            writeContent(() -> midLine ? new byte[] {'\n'} : NOTHING);
            for (byte[] next = in.readNBytes(KEPT_PIECE_BYTES);
                    next.length > 0 && !broken;
                    next = in.readNBytes(KEPT_PIECE_BYTES)) {
                byte[] piece = next;
                writeContent(() -> piece);
            }
        } catch (IOException e) {
            loop.execute(() -> failed.accept(e));
        }
    }

    private void finishSink() {
        sinkFinished = true;
        try {
            sink.finish();
        } catch (IOException e) {
            if (hadContent && !broken) {
                loop.execute(() -> failed.accept(e));
            }
        }
    }

    private void writeOwn(byte[] bytes) {
        try {
            write(bytes);
        } catch (IOException e) {
            // There is nowhere left to complain; the exit status still speaks.
        }
    }

    private void write(byte[] bytes) throws IOException {
        for (int offset = 0; offset < bytes.length; ) {
            int length = watched ? Math.min(WATCHED_SLICE_BYTES, bytes.length - offset) : bytes.length - offset;
            int count = sink.write(ByteBuffer.wrap(bytes, offset, length));
            offset += count;
            progress.addAndGet(count);
            // Another process may have made the shared descriptor non-blocking.
            if (count == 0) {
                LockSupport.parkNanos(RETRY_NS);
            }
        }
    }

    /** Made on the writing thread, since making it may write to ranks' files as well. */
    interface Content {
        byte[] bytes() throws IOException;
    }
}
