package jrun.daemon.process;

import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import jrun.daemon.job.Ranks;
import jrun.daemon.os.Threads;

/** Writes to a rank's stdin on a thread of its own, since the rank may never read. */
final class PipeInlet implements Ranks.Inlet {
    /** For a rank that reads the null device. */
    static final Ranks.Inlet NONE = new Ranks.Inlet() {
        @Override
        public void write(byte[] data, Consumer<Boolean> then) {
            throw new IllegalStateException("this rank does not read stdin");
        }

        @Override
        public void close() {}
    };

    private final OutputStream pipe;
    private final Executor loop;
    private final ExecutorService writer = Executors.newSingleThreadExecutor(work -> Threads.create("stdin", work));

    PipeInlet(OutputStream pipe, Executor loop) {
        this.pipe = pipe;
        this.loop = loop;
    }

    @Override
    public void write(byte[] data, Consumer<Boolean> then) {
        writer.execute(() -> {
            boolean open = writeAll(data);
            loop.execute(() -> then.accept(open));
        });
    }

    @Override
    public void close() {
        writer.execute(() -> {
            try {
                pipe.close();
            } catch (IOException unread) {
                // Input that the rank did not want.
            }
        });
        writer.shutdown();
    }

    private boolean writeAll(byte[] data) {
        try {
            pipe.write(data);
            pipe.flush();
            return true;
        } catch (IOException closedByRank) {
            return false;
        }
    }
}
