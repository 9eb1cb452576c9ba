package jrun.launcher.console;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import jrun.launcher.plan.Placement;
import jrun.launcher.plan.output.OutputFormat;
import jrun.os.OsText;
import jrun.protocol.spec.Stream;
import jrun.rml.Countdown;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;
import org.jspecify.annotations.Nullable;

/** The real {@link Terminal}. */
public final class Console implements Terminal {
    private static final String PREFIX = "jrun: ";
    private static final String ERASE_LINE = "\r\033[K";
    private static final int PROGRESS_WIDTH = 79;
    private static final byte[] NOTHING = {};
    private static final Duration HURRIED_PATIENCE = Duration.ofSeconds(2);

    /** Lines of trace come from outside any credit, so past this backlog they are dropped. */
    private static final int MAX_WAITING_LINES = 50_000;

    private final EventLoop loop;
    private final List<StreamWriter> writers = new ArrayList<>();
    private final StreamWriter stdout;
    private final StreamWriter stderr;
    private final StdinReader stdin;
    private final Streams streams;
    private final String subject;
    private Consumer<IOException> onWriteFailed = failure -> {};
    private Runnable onDropped = () -> {};
    private @Nullable OutputFormat format;

    /** Ranks' files have their own, so that one that hangs does not take the console with it. */
    private @Nullable StreamWriter files;

    private @Nullable EventFile events;
    private @Nullable Timing timing;
    private @Nullable Summary summary;
    private Timer patience = Timer.NONE;
    private boolean stdoutTakesEvents;
    private boolean progressShown;
    private boolean lostOutput;
    private boolean hurried;
    private boolean outOfPatience;

    public Console(EventLoop loop, Streams streams) {
        this(loop, streams, "");
    }

    /** Each message begins with {@code subject}, after jrun's name. */
    public Console(EventLoop loop, Streams streams, String subject) {
        this.subject = subject;
        this.loop = loop;
        this.streams = streams;
        this.stdin = new StdinReader(streams.stdin(), loop, this::say);
        this.stderr = writerTo(streams.stderr());
        // Two threads writing to one pipe would cut into each other's lines.
        this.stdout = streams.stdout().isPresent() ? writerTo(streams.stdout().get()) : stderr;
    }

    public void startRecording(Recording recording) {
        if (recording.timing()) {
            timing = new Timing(streams.startMillis());
        }
        if (recording.summary()) {
            summary = new Summary();
        }
        Recording.Target target = recording.events().orElse(null);
        if (target instanceof Recording.ToStream own) {
            stdoutTakesEvents = own.stream() == Stream.STDOUT;
            events = new EventFile(stdoutTakesEvents ? stdout : stderr);
        } else if (target instanceof Recording.ToFile file) {
            events = new EventFile(writerTo(file));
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

    @Override
    public void use(OutputFormat outputFormat) {
        format = outputFormat;
        if (outputFormat.hasFiles() && files == null) {
            files = writerTo(new RankFilesSink(outputFormat));
            // A writer that has had nothing is not finished either.
            files.add(() -> NOTHING, () -> {});
        }
    }

    @Override
    public void say(String text) {
        erase();
        stderr.addLine(OsText.encode(PREFIX + subject + text + "\n"));
    }

    @Override
    public void trace(String line) {
        if (stderr.backlog() < MAX_WAITING_LINES) {
            say(line);
        }
    }

    @Override
    public void showProgress(String text) {
        if (streams.stderrIsTerminal()) {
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
        if (!text.isEmpty()) {
            stdout.add(() -> OsText.encode(text), () -> {});
        }
    }

    /** Writes all of a job's stream that was kept, with nothing in between, and from the start of a line. */
    public void copy(Stream stream, Kept kept, Runnable written) {
        erase();
        (stream == Stream.STDOUT ? stdout : stderr).addAll(kept, written);
    }

    /** Whether some could not be written, or was dropped. */
    public boolean hasLostOutput() {
        return lostOutput;
    }

    @Override
    public void write(int rank, Stream stream, byte[] data, Runnable written) {
        write(Objects.requireNonNull(format, "output before a job"), rank, stream, data, written);
    }

    @Override
    public JobTerminal forSpawned(Event.Lineage lineage, Placement placement) {
        return new SpawnedTerminal(this, lineage, placement.format());
    }

    void write(OutputFormat current, int rank, Stream stream, byte[] data, Runnable written) {
        StreamWriter writer = stream == Stream.STDOUT || current.mergesStderr() ? stdout : stderr;
        Runnable done = files == null ? written : Countdown.of(2, written);
        if (files != null) {
            files.add(
                    () -> {
                        current.writeToFile(rank, stream, data);
                        return NOTHING;
                    },
                    done);
        }
        writer.add(() -> current.format(rank, stream, data), done);
    }

    @Override
    public void record(Event event) {
        if (events != null) {
            events.record(event);
        }
        if (summary != null) {
            summary.record(event);
            if (event instanceof Event.Ended) {
                summary.table().ifPresent(this::say);
            }
        }
        if (timing != null) {
            timing.record(event);
            if (event instanceof Event.Ended) {
                say(timing.table());
            }
        }
    }

    @Override
    public void whenWritten(Runnable then) {
        Runnable oneFlushed = Countdown.of(writers.size(), then);
        writers.forEach(writer -> writer.whenFlushed(oneFlushed));
    }

    @Override
    public boolean isBacklogged() {
        return stdout.backlog() > 0 || stderr.backlog() > 0 || (files != null && files.backlog() > 0);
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

    @Override
    public void rewindInput() {
        stdin.rewind();
    }

    /**
     * Runs {@code then} once the job's output is written and its files are closed, leaving the console for the last
     * words. The output's reader sets the pace, unless hurried.
     */
    public void closeJobStreams(Runnable then) {
        whenWritten(() -> {
            // Its thread would delay the exit.
            stdin.close();
            List<StreamWriter> ofRanks = new ArrayList<>(files == null ? List.of() : List.of(files));
            if (!stdout.equals(stderr) && !stdoutTakesEvents) {
                ofRanks.add(stdout);
            }
            Runnable oneFinished = Countdown.of(ofRanks.size() + 1, then);
            ofRanks.forEach(writer -> writer.finish(oneFinished));
            oneFinished.run();
        });
    }

    /** Runs {@code then} once all has arrived. The console writes nothing more. */
    public void close(Runnable then) {
        Runnable oneFinished = Countdown.of(writers.size(), () -> {
            hurried = true;
            patience.cancel();
            then.run();
        });
        writers.forEach(writer -> writer.finish(oneFinished));
    }

    private StreamWriter writerTo(Streams.Sink sink) {
        StreamWriter writer = new StreamWriter(sink, loop, failure -> {
            lostOutput = true;
            onWriteFailed.accept(failure);
        });
        writers.add(writer);
        return writer;
    }

    private void dropIfStuck() {
        patience = loop.schedule(HURRIED_PATIENCE, this::dropIfStuck);
        writers.forEach(writer -> writer.dropIfStuck(outOfPatience, () -> {
            lostOutput = true;
            onDropped.run();
        }));
    }

    private void erase() {
        if (progressShown && streams.stderrIsTerminal()) {
            progressShown = false;
            stderr.addText(OsText.encode(ERASE_LINE));
        }
    }

    /** Output that has been put aside. */
    public interface Kept {
        /** It may block. */
        InputStream open() throws IOException;
    }

    /** The content of their writer writes itself, since it goes to many files. */
    private record RankFilesSink(OutputFormat format) implements Streams.Sink {
        @Override
        public int write(ByteBuffer from) {
            throw new IllegalStateException("only ranks' output goes to their files");
        }

        @Override
        public void finish() throws IOException {
            format.close();
        }
    }
}
