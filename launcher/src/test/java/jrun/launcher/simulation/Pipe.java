package jrun.launcher.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Random;
import java.util.function.Consumer;
import jrun.daemon.job.Ranks;

/** A pipe from a rank. It holds its writer back when it is full, and gives its reader pieces of any size. */
final class Pipe implements Ranks.Outlet {
    static final int CAPACITY = 64 << 10;
    private static final Duration READ = Duration.ofMillis(2);

    private final VirtualLoop loop;
    private final Random random;
    private final Deque<ByteBuffer> content = new ArrayDeque<>();
    private int size;
    private Runnable writer;
    private Consumer<byte[]> reader;
    private boolean delivering;
    private boolean writersGone;

    Pipe(VirtualLoop loop, Random random) {
        this.loop = loop;
        this.random = random;
    }

    void write(byte[] data, Runnable written) {
        content.add(ByteBuffer.wrap(data));
        size += data.length;
        writer = written;
        flow();
    }

    void onWritersGone() {
        writersGone = true;
        flow();
    }

    @Override
    public void read(Consumer<byte[]> then) {
        assertThat(reader).as("an earlier read of this pipe").isNull();
        reader = then;
        flow();
    }

    @Override
    public boolean isDry() {
        return reader != null && !delivering;
    }

    @Override
    public void close() {
        reader = null;
    }

    private void flow() {
        if (writer != null && size <= CAPACITY) {
            loop.execute(writer);
            writer = null;
        }
        if (isDry() && (size > 0 || writersGone)) {
            delivering = true;
            loop.soon(READ, this::deliver);
        }
    }

    private void deliver() {
        Consumer<byte[]> then = reader;
        reader = null;
        delivering = false;
        if (then != null) {
            then.accept(size == 0 ? new byte[0] : takePiece());
            flow();
        }
    }

    private byte[] takePiece() {
        ByteBuffer first = content.element();
        int available = Math.min(first.remaining(), CAPACITY);
        byte[] piece = new byte[random.nextInt(3) == 0 ? 1 + random.nextInt(available) : available];
        first.get(piece);
        size -= piece.length;
        if (!first.hasRemaining()) {
            content.remove();
        }
        return piece;
    }
}
