package jrun.launcher.console;

import java.io.FileDescriptor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import jrun.daemon.os.OsText;
import jrun.daemon.os.Self;
import jrun.daemon.spec.Stream;
import jrun.launcher.output.OutputFormat;
import jrun.rml.Countdown;
import jrun.rml.EventLoop;
import org.jspecify.annotations.Nullable;

/** The real {@link Terminal}. */
public final class Console implements Terminal {
    private static final String PREFIX = "jrun: ";
    private static final String ERASE_LINE = "\r\033[K";
    private static final int PROGRESS_WIDTH = 79;
    private static final Duration HURRIED_PATIENCE = Duration.ofSeconds(1);

    /** Lines of trace come from outside any credit, so past this backlog they are dropped. */
    private static final int MAX_WAITING_LINES = 50_000;

    private final EventLoop loop;
    private final Lane stdout;
    private final Lane stderr;
    private final Keyboard stdin;
    private final boolean stderrIsTerminal = Self.isTerminal(2);
    private Consumer<IOException> onWriteFailed = failure -> {};
    private @Nullable OutputFormat format;
    private boolean progressShown;
    private boolean hurried;

    public Console(EventLoop loop) {
        this.loop = loop;
        this.stdin = new Keyboard(loop, this::say);
        this.stderr = new Lane(FileDescriptor.err, loop, failure -> onWriteFailed.accept(failure));
        // Two threads writing to one pipe would cut into each other's lines.
        this.stdout =
                areOneFile() ? stderr : new Lane(FileDescriptor.out, loop, failure -> onWriteFailed.accept(failure));
    }

    /** Hears, once per stream, that ranks' output or a listing could not be written. */
    public void onWriteFailed(Consumer<IOException> handler) {
        onWriteFailed = handler;
    }

    public void use(OutputFormat outputFormat) {
        format = outputFormat;
    }

    @Override
    public void say(String text) {
        erase();
        stderr.addLine(OsText.encode(PREFIX + text + "\n"));
    }

    @Override
    public void trace(String line) {
        if (stderr.backlog() < MAX_WAITING_LINES) {
            say(line);
        }
    }

    @Override
    public void showProgress(String text) {
        if (stderrIsTerminal) {
            String line = PREFIX + text;
            stderr.addText(OsText.encode(ERASE_LINE + line.substring(0, Math.min(line.length(), PROGRESS_WIDTH))));
        } else if (!progressShown) {
            say(text);
        }
        progressShown = true;
    }

    @Override
    public void endProgress() {
        erase();
        progressShown = false;
    }

    @Override
    public void list(String text) {
        stdout.add(() -> OsText.encode(text), () -> {});
    }

    @Override
    public void write(int rank, Stream stream, byte[] data, Runnable written) {
        OutputFormat current = format;
        if (current == null) {
            throw new IllegalStateException("output before a job");
        }
        Lane lane = stream == Stream.STDOUT || current.mergesStderr() ? stdout : stderr;
        lane.add(() -> current.format(rank, stream, data), written);
    }

    @Override
    public boolean isBacklogged() {
        return stdout.backlog() > 0 || stderr.backlog() > 0;
    }

    @Override
    public void hurry() {
        if (!hurried) {
            hurried = true;
            dropIfStuck();
        }
    }

    @Override
    public void read(Consumer<byte[]> then) {
        stdin.read(then);
    }

    /** Runs {@code then} once all that has been given so far is written. Its reader sets the pace, unless hurried. */
    public void flush(Runnable then) {
        Runnable oneFlushed = Countdown.of(2, then);
        stdout.whenFlushed(oneFlushed);
        stderr.whenFlushed(oneFlushed);
    }

    /** Closes the ranks' output files, and frees the thread that reads stdin, which would delay the exit. */
    public void closeJobStreams() {
        stdin.close();
        try {
            if (format != null) {
                format.close();
            }
        } catch (IOException e) {
            onWriteFailed.accept(e);
        }
    }

    private void dropIfStuck() {
        stdout.dropIfStuck();
        if (stdout != stderr) {
            stderr.dropIfStuck();
        }
        loop.schedule(HURRIED_PATIENCE, this::dropIfStuck);
    }

    private void erase() {
        if (progressShown && stderrIsTerminal) {
            progressShown = false;
            stderr.addText(OsText.encode(ERASE_LINE));
        }
    }

    private static boolean areOneFile() {
        try {
            return Files.isSameFile(Path.of("/proc/self/fd/1"), Path.of("/proc/self/fd/2"));
        } catch (IOException e) {
            return false;
        }
    }
}
