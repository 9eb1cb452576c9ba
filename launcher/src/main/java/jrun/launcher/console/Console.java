package jrun.launcher.console;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import jrun.daemon.os.OsText;
import jrun.daemon.os.Self;
import jrun.daemon.os.Trouble;
import jrun.daemon.spec.Stream;
import jrun.launcher.options.UsageException;
import jrun.launcher.output.OutputFormat;
import jrun.rml.Countdown;
import jrun.rml.EventLoop;
import org.jspecify.annotations.Nullable;

/** The real {@link Terminal}. */
public final class Console implements Terminal {
    private static final Path STDOUT = Path.of("/proc/self/fd/1");
    private static final Path STDERR = Path.of("/proc/self/fd/2");
    private static final String PREFIX = "jrun: ";
    private static final String ERASE_LINE = "\r\033[K";
    private static final int PROGRESS_WIDTH = 79;
    private static final Duration HURRIED_PATIENCE = Duration.ofSeconds(2);

    /** Lines of trace come from outside any credit, so past this backlog they are dropped. */
    private static final int MAX_WAITING_LINES = 50_000;

    private final EventLoop loop;
    private final List<Lane> lanes = new ArrayList<>();
    private final Lane stdout;
    private final Lane stderr;
    private final Keyboard stdin;
    private final boolean stderrIsTerminal = Self.isTerminal(2);
    private Consumer<IOException> onWriteFailed = failure -> {};
    private Runnable onDropped = () -> {};
    private @Nullable OutputFormat format;
    private @Nullable EventFile events;
    private @Nullable Timing timing;
    private boolean progressShown;
    private boolean hurried;
    private boolean outOfPatience;

    public Console(EventLoop loop) {
        this.loop = loop;
        this.stdin = new Keyboard(loop, this::say);
        this.stderr = laneTo(new FileOutputStream(FileDescriptor.err).getChannel());
        // Two threads writing to one pipe would cut into each other's lines.
        this.stdout =
                isSameFile(STDOUT, STDERR) ? stderr : laneTo(new FileOutputStream(FileDescriptor.out).getChannel());
    }

    public void startRecording(Recording recording) throws UsageException {
        if (recording.timing()) {
            timing = new Timing();
        }
        if (recording.eventFile().isPresent()) {
            try {
                Path file = OsText.path(recording.eventFile().get());
                // Opening one of jrun's own streams again would truncate it.
                if (isSameFile(file, STDOUT) || isSameFile(file, STDERR)) {
                    events = new EventFile(isSameFile(file, STDOUT) ? stdout : stderr);
                } else {
                    events = new EventFile(laneTo(FileChannel.open(file, CREATE, WRITE, TRUNCATE_EXISTING)));
                }
            } catch (IOException e) {
                throw new UsageException("--events: cannot write " + Trouble.describe(e));
            }
        }
    }

    /** Hears, once per stream, that ranks' output or a listing could not be written. */
    public void onWriteFailed(Consumer<IOException> handler) {
        onWriteFailed = handler;
    }

    /** Hears that output was given up after a {@link #hurry}. */
    public void onDropped(Runnable handler) {
        onDropped = handler;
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

    /** Output that a pool has already given its form. */
    public void writeFormatted(Stream stream, byte[] data, Runnable written) {
        (stream == Stream.STDOUT ? stdout : stderr).add(() -> data, written);
    }

    @Override
    public void record(Event event) {
        if (events != null) {
            events.record(event);
        }
        if (timing != null) {
            timing.record(event);
            if (event instanceof Event.Ended) {
                say(timing.table());
            }
        }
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

    /** Beyond a {@link #hurry}: a reader that is merely slow is given up on too. */
    public void losePatience() {
        outOfPatience = true;
    }

    @Override
    public void read(Consumer<byte[]> then) {
        stdin.read(then);
    }

    /** Runs {@code then} once all that has been given so far is written. Its reader sets the pace, unless hurried. */
    public void flush(Runnable then) {
        Runnable oneFlushed = Countdown.of(lanes.size(), then);
        for (Lane lane : lanes) {
            lane.whenFlushed(oneFlushed);
        }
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

    private Lane laneTo(FileChannel channel) {
        Lane lane = new Lane(channel, loop, failure -> onWriteFailed.accept(failure));
        lanes.add(lane);
        return lane;
    }

    private void dropIfStuck() {
        lanes.forEach(lane -> lane.dropIfStuck(outOfPatience, onDropped));
        loop.schedule(HURRIED_PATIENCE, this::dropIfStuck);
    }

    private void erase() {
        if (progressShown && stderrIsTerminal) {
            progressShown = false;
            stderr.addText(OsText.encode(ERASE_LINE));
        }
    }

    private static boolean isSameFile(Path one, Path other) {
        try {
            return Files.isSameFile(one, other);
        } catch (IOException e) {
            return false;
        }
    }
}
