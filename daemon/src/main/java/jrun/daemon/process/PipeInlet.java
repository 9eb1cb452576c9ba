package jrun.daemon.process;

import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import jrun.daemon.job.Ranks;
import jrun.net.Sockets;
import jrun.os.Threads;
import org.jspecify.annotations.Nullable;

/** Writes to a rank's stdin on a thread of its own, since the rank may never read. */
final class PipeInlet implements Ranks.Inlet {

    private final OutputStream pipe;
    private final Executor loop;
    private @Nullable ExecutorService writer;

    PipeInlet(OutputStream pipe, Executor loop) {
        this.pipe = pipe;
        this.loop = loop;
    }

    @Override
    public void write(byte[] data, Consumer<Boolean> then) {
        if (writer == null) {
            writer = Executors.newSingleThreadExecutor(work -> Threads.create("stdin", work));
        }
        writer.execute(() -> {
            boolean open = writeAll(data);
            loop.execute(() -> then.accept(open));
        });
    }

    @Override
    public void close() {
        if (writer == null) {
            Sockets.closeQuietly(pipe);
        } else {
            writer.execute(() -> Sockets.closeQuietly(pipe));
            writer.shutdown();
        }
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
