package jrun.launcher.pool;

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
import jrun.daemon.os.OsText;
import jrun.daemon.os.Signal;
import jrun.launcher.console.Streams;

/** A jrun under {@code jrun --pool}, as the pool sees it. The other end is {@code pool-client.bash}. */
final class Client {
    private final long arrivedAtMillis = System.currentTimeMillis();
    private final Fifos fifos;
    private final InputStream up;
    private final Relay stdout;
    private final Relay stderr;
    private final Submission submission;
    private Consumer<Signal> onSignal = signal -> {};
    private Runnable onGone = () -> {};
    private boolean answered;

    /** Blocks until the client has said what it wants. The caller closes the FIFOs. */
    Client(Path line, Fifos fifos) throws IOException {
        this.fifos = fifos;
        this.up = new BufferedInputStream(Channels.newInputStream(fifos.get("up")));
        this.stdout = new Relay(1, fifos, this::order);
        this.stderr = new Relay(2, fifos, this::order);
        send("ready");
        Fifos.unlink(line);
        this.submission = Submission.read(up);
    }

    Submission submission() {
        return submission;
    }

    Streams streams() {
        return new Streams(
                "/proc/" + submission.pid(),
                submission.hasInput() ? new Relay(0, fifos, this::order) : nothing -> -1,
                submission.merged() ? Optional.empty() : Optional.of(stdout),
                stderr,
                false,
                () -> arrivedAtMillis);
    }

    /** On the loop, where both are then called. */
    void listen(Consumer<Signal> signalled, Runnable gone) {
        onSignal = signalled;
        onGone = gone;
    }

    /** Blocks until the client has gone or was dismissed. */
    void passOnSignals(Executor loop) {
        Semaphore taken = new Semaphore(0);
        try {
            while (true) {
                Signal signal = Signal.valueOf(Submission.word(up));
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
