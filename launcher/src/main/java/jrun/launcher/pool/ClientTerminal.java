package jrun.launcher.pool;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import jrun.daemon.ExitStatus;
import jrun.daemon.os.Trouble;
import jrun.daemon.spec.Stream;
import jrun.launcher.console.Event;
import jrun.launcher.console.Recording;
import jrun.launcher.console.Terminal;
import jrun.launcher.control.Connection;
import jrun.launcher.control.Reply;
import jrun.launcher.job.Cause;
import jrun.launcher.output.OutputFormat;
import jrun.launcher.report.Outcome;
import org.jspecify.annotations.Nullable;

/** The terminal of a jrun that has submitted its job to this pool, reached over its connection. */
final class ClientTerminal implements Terminal {
    private final Connection<Reply> client;
    private final Executor loop;
    private final Consumer<Cause> failed;
    private final Deque<Runnable> unconfirmed = new ArrayDeque<>();
    private volatile @Nullable OutputFormat format;
    private Consumer<byte[]> reader = data -> {};
    private boolean recording;
    private boolean gone;

    ClientTerminal(Connection<Reply> client, Executor loop, Consumer<Cause> failed) {
        this.client = client;
        this.loop = loop;
        this.failed = failed;
    }

    void begin(Recording wanted) {
        recording = wanted.isWanted();
        client.send(new Reply.Accepted(wanted));
    }

    void use(OutputFormat outputFormat) {
        format = outputFormat;
    }

    void onWritten() {
        if (!unconfirmed.isEmpty()) {
            unconfirmed.remove().run();
        }
    }

    void onInput(byte[] data) {
        reader.accept(data);
    }

    /** From now on output is dropped, so that the job can end. */
    void onGone() {
        gone = true;
        client.sendLater(() -> new Reply.Done(closeFiles(Outcome.SUCCESS)));
        while (!unconfirmed.isEmpty()) {
            onWritten();
        }
    }

    /** On the connection's writing thread, after the last output. Returns the outcome, allowing for a failure here. */
    Outcome closeFiles(Outcome outcome) {
        OutputFormat open = format;
        format = null;
        try {
            if (open != null) {
                open.close();
            }
            return outcome;
        } catch (IOException e) {
            return outcome.isSuccess() ? Outcome.of(cannotWrite(e)) : outcome;
        }
    }

    @Override
    public void say(String text) {
        client.send(new Reply.Say(text));
    }

    @Override
    public void trace(String line) {
        // The trace is the pool's, and goes to its own stderr.
    }

    @Override
    public void showProgress(String text) {
        // The daemons are up already.
    }

    @Override
    public void endProgress() {}

    @Override
    public void list(String text) {
        if (!text.isEmpty()) {
            client.send(new Reply.Listing(text));
        }
    }

    @Override
    public void write(int rank, Stream stream, byte[] data, Runnable written) {
        if (gone) {
            loop.execute(written);
        } else {
            unconfirmed.add(written);
            client.sendLater(() -> formatted(rank, stream, data));
        }
    }

    @Override
    public boolean isBacklogged() {
        return !unconfirmed.isEmpty();
    }

    @Override
    public void hurry() {
        client.send(new Reply.Hurry());
    }

    @Override
    public void read(Consumer<byte[]> then) {
        reader = then;
        client.send(new Reply.ReadInput());
    }

    @Override
    public void record(Event event) {
        if (recording) {
            client.send(new Reply.Happened(event));
        }
    }

    private Reply formatted(int rank, Stream stream, byte[] data) {
        OutputFormat open = format;
        try {
            if (open != null) {
                return new Reply.Output(open.mergesStderr() ? Stream.STDOUT : stream, open.format(rank, stream, data));
            }
        } catch (IOException e) {
            loop.execute(() -> failed.accept(cannotWrite(e)));
        }
        return new Reply.Output(stream, new byte[0]);
    }

    private static Cause.Problem cannotWrite(IOException failure) {
        return new Cause.Problem(ExitStatus.JRUN_FAILED, "", "cannot write the output: " + Trouble.describe(failure));
    }
}
