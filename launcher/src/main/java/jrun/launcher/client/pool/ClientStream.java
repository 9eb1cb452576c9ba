package jrun.launcher.client.pool;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.util.Optional;
import java.util.function.Consumer;
import jrun.launcher.console.Streams;
import jrun.os.OsText;

/**
 * One of a client's standard streams, through a {@code cat} that the client starts when the stream is first used. The
 * cat's stderr comes here too: its end says that the cat is done, and its words why it failed.
 */
final class ClientStream implements Streams.Sink {
    private static final int MAX_COMPLAINT_BYTES = 1024;

    private final int descriptor;
    private final FileChannel data;
    private final FileChannel complaints;
    private final Consumer<String> orders;
    private final ByteBuffer complaint = ByteBuffer.allocate(MAX_COMPLAINT_BYTES);
    private volatile State state = State.UNUSED;

    private enum State {
        UNUSED,
        RUNNING,
        ENDED
    }

    ClientStream(int descriptor, Fifos fifos, Consumer<String> orders) {
        this.descriptor = descriptor;
        this.data = fifos.get(Integer.toString(descriptor));
        this.complaints = fifos.get(descriptor + "e");
        this.orders = orders;
    }

    int read(ByteBuffer into) throws IOException {
        start();
        int count = data.read(into);
        if (count < 0) {
            awaitSuccess();
        }
        return count;
    }

    @Override
    public int write(ByteBuffer from) throws IOException {
        start();
        try {
            return data.write(from);
        } catch (ClosedChannelException e) {
            throw e;
        } catch (IOException catHasEnded) {
            throw awaitEnd().orElse(catHasEnded);
        }
    }

    @Override
    public void finish() throws IOException {
        if (state != State.UNUSED) {
            data.close();
            awaitSuccess();
        }
    }

    /** Ends a cat whose reader has been given up on. */
    void drop() {
        if (state == State.RUNNING) {
            orders.accept("drop " + descriptor);
        }
    }

    private void start() {
        if (state == State.UNUSED) {
            state = State.RUNNING;
            orders.accept("relay " + descriptor);
        }
    }

    private void awaitSuccess() throws IOException {
        Optional<IOException> failure = awaitEnd();
        if (failure.isPresent()) {
            throw failure.get();
        }
    }

    /** As in {@code cat: write error: Broken pipe}, the system's own words come last. */
    private Optional<IOException> awaitEnd() throws IOException {
        while (state != State.ENDED) {
            if (complaints.read(complaint) <= 0) {
                state = State.ENDED;
            }
        }
        String words = OsText.decode(complaint.array(), 0, complaint.position());
        String why = words.substring(words.lastIndexOf(':') + 1).strip();
        if (why.equals("Resource temporarily unavailable")) {
            return Optional.of(new IOException("it is non-blocking, and inside a pool jrun cannot wait for it"));
        }
        return why.isEmpty() ? Optional.empty() : Optional.of(new IOException(why));
    }
}
