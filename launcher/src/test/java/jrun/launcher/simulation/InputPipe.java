package jrun.launcher.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.function.Consumer;
import jrun.daemon.job.Ranks;

/** A pipe to a rank. A write is over only when the rank has read it, or has ended. */
final class InputPipe implements Ranks.Inlet {
    private static final Duration READ = Duration.ofMillis(5);

    private final VirtualLoop loop;
    private byte[] unread;
    private Consumer<Boolean> writer;
    private Consumer<byte[]> reader;
    private Runnable atEnd;
    private boolean closed;
    private boolean readerGone;

    InputPipe(VirtualLoop loop) {
        this.loop = loop;
    }

    void readAll(Consumer<byte[]> eachPiece, Runnable then) {
        reader = eachPiece;
        atEnd = then;
        loop.soon(READ, this::flow);
    }

    void onReaderGone() {
        readerGone = true;
        loop.soon(READ, this::flow);
    }

    @Override
    public void write(byte[] data, Consumer<Boolean> then) {
        assertThat(writer).as("an earlier write to this pipe").isNull();
        assertThat(closed).as("the pipe is closed").isFalse();
        unread = data;
        writer = then;
        loop.soon(READ, this::flow);
    }

    @Override
    public void close() {
        closed = true;
        loop.soon(READ, this::flow);
    }

    private void flow() {
        if (writer != null && (readerGone || reader != null)) {
            Consumer<Boolean> then = writer;
            writer = null;
            if (!readerGone) {
                reader.accept(unread);
            }
            then.accept(!readerGone);
        }
        if (closed && atEnd != null) {
            atEnd.run();
            atEnd = null;
        }
    }
}
