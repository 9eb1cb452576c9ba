package jrun.launcher.client.pool;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import jrun.launcher.console.Streams;
import jrun.os.OsText;
import jrun.os.Signal;

/** A jrun under {@code jrun --pool}, as the pool sees it. The other end is {@code pool-client.bash}. */
final class ClientConnection {
    private final long arrivedAtMillis = System.currentTimeMillis();
    private final Fifos fifos;
    private final InputStream up;
    private final ClientStream stdout;
    private final ClientStream stderr;
    private final ClientRequest request;
    private Consumer<Signal> onSignal = signal -> {};
    private Runnable onGone = () -> {};
    private boolean answered;

    /** Blocks until the client has said what it wants. The caller closes the FIFOs. */
    ClientConnection(Path stem, Fifos fifos) throws IOException {
        this.fifos = fifos;
        this.up = new BufferedInputStream(Channels.newInputStream(fifos.get("up")));
        this.stdout = new ClientStream(1, fifos, this::order);
        this.stderr = new ClientStream(2, fifos, this::order);
        send("ready");
        Fifos.unlink(stem);
        this.request = ClientRequest.read(up);
    }

    ClientRequest request() {
        return request;
    }

    Streams streams() {
        String process = "/proc/" + request.pid();
        return new Streams(
                process,
                request.hasInput()
                        ? new ClientInput(Path.of(process), new ClientStream(0, fifos, this::order))
                        : nothing -> -1,
                request.merged() ? Optional.empty() : Optional.of(stdout),
                stderr,
                false,
                () -> arrivedAtMillis);
    }

    /** On the loop, where both are then called. */
    void listen(Consumer<Signal> signalled, Runnable gone) {
        onSignal = signalled;
        onGone = gone;
    }

    /** Blocks until the client has gone or has been told to exit. */
    void passOnSignals(Executor loop) {
        Semaphore taken = new Semaphore(0);
        try {
            while (true) {
                Signal signal = Signal.valueOf(ClientRequest.word(up));
                loop.execute(() -> {
                    onSignal.accept(signal);
                    taken.release();
                });
                taken.acquireUninterruptibly();
            }
        } catch (IOException | IllegalArgumentException gone) {
            loop.execute(() -> onGone.run());
        }
    }

    /** The command is a job, or one that the pool refuses. Any order to the client implies it. */
    void keep() {
        answer("stay");
    }

    void exit(int status) {
        stdout.drop();
        stderr.drop();
        order("exit\n" + status);
        fifos.close();
    }

    /** The command starts no ranks, so the client is to carry it out by itself. */
    void sendBack() {
        answer("return");
        fifos.close();
    }

    private synchronized void answer(String word) {
        if (!answered) {
            answered = true;
            send(word);
        }
    }

    /** From any thread. */
    private void order(String order) {
        keep();
        send(order);
    }

    /** It never blocks, since the lines are too few to fill the FIFO. */
    private void send(String line) {
        try {
            fifos.get("down").write(ByteBuffer.wrap(OsText.encode(line + "\n")));
        } catch (IOException gone) {
            // The reading side notices too.
        }
    }
}
