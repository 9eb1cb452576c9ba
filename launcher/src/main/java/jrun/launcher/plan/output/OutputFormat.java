package jrun.launcher.plan.output;

import java.io.IOException;
import java.time.Clock;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import jrun.launcher.cli.Options;
import jrun.launcher.cli.UsageException;
import jrun.os.OsText;
import jrun.os.ProcessLimits;
import jrun.protocol.spec.JobSpec;
import jrun.protocol.spec.Stream;

/** Where and how ranks' output is shown. Each of the launcher's real destinations has one thread that calls it. */
public final class OutputFormat {
    private static final byte[] NOTHING = new byte[0];
    private static final AtomicLong SERIALS = new AtomicLong();

    private final OutputOptions options;
    private final JobSpec spec;
    private final Optional<Supplier<String>> time;
    private final RankFiles files;
    private final Optional<OutputPattern> label;

    /** The job's number in its family. */
    private final int job;

    /** Tells this one from all the others that write to the same places. */
    private final long serial = SERIALS.getAndIncrement();

    /** Of the first attempt, so that a job that shrinks keeps the names of its files. */
    private final int firstSize;

    private volatile boolean made;

    /** By the calling thread, and so by real destination: stdout and stderr may be one terminal or file. */
    @SuppressWarnings("ThreadLocalUsage")
    private final ThreadLocal<Tagger> console;

    private OutputFormat(OutputOptions options, JobSpec spec, RankFiles files, Optional<Supplier<String>> time) {
        this.options = options;
        this.spec = spec;
        this.time = time;
        this.files = files;
        this.label = options.label();
        this.job = 1;
        this.firstSize = spec.ranks().size();
        this.console = new ThreadLocal<>();
    }

    private OutputFormat(OutputFormat shared, int job, JobSpec spec, int firstSize) {
        this.options = shared.options;
        this.spec = spec;
        this.time = shared.time;
        this.files = shared.files;
        this.label = job == 1 ? options.label() : options.label().map(OutputPattern::namingTheJob);
        this.job = job;
        this.firstSize = firstSize;
        this.console = shared.console;
    }

    /** Output as the ranks write it. */
    public static OutputFormat plain(JobSpec spec) {
        return new OutputFormat(
                new OutputOptions(), spec, new RankFiles("/", ProcessLimits.INHERITED), Optional.empty());
    }

    public static OutputFormat of(Options given, JobSpec spec, String directory, ProcessLimits limits)
            throws UsageException {
        OutputOptions options = OutputOptions.of(given);
        Optional<Supplier<String>> time =
                options.timestamps() ? Optional.of(timestamps(Clock.system(ZoneId.systemDefault()))) : Optional.empty();
        return new OutputFormat(options, spec, new RankFiles(directory, limits), time);
    }

    /** The same, except that the files which {@code earlier} has made are added to, and not emptied. */
    public OutputFormat after(OutputFormat earlier) {
        return new OutputFormat(earlier, job, spec, earlier.firstSize);
    }

    /** For the job with this number in the family. Closing this format closes its files too. */
    public OutputFormat forSpawned(int number, JobSpec spawned) {
        return new OutputFormat(this, number, spawned, spawned.ranks().size());
    }

    /** If so, closing either closes both. */
    public boolean sharesFilesWith(OutputFormat other) {
        return files.equals(other.files);
    }

    public boolean hasFiles() {
        return options.file(Stream.STDOUT).isPresent()
                || options.file(Stream.STDERR).isPresent();
    }

    /** Whether {@link #makeFiles} has yet to be called. */
    public boolean awaitsFiles() {
        return hasFiles() && !made;
    }

    /** Makes the per-rank files, which may block, and returns this. */
    public OutputFormat makeFiles() throws UsageException {
        for (Stream stream : Stream.values()) {
            Optional<OutputPattern> file = options.file(shownAs(stream));
            for (int rank = 0; file.isPresent() && rank < spec.ranks().size(); rank++) {
                try {
                    files.create(file.get().forRank(job, rank, spec, firstSize));
                } catch (IOException e) {
                    if (job == 1) {
                        discard();
                    }
                    throw new UsageException(String.valueOf(e.getMessage()));
                }
            }
        }
        made = true;
        return this;
    }

    /** As C's {@code ctime} writes them. */
    static Supplier<String> timestamps(Clock clock) {
        DateTimeFormatter ctime = DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss yyyy", Locale.US);
        return () -> ctime.format(LocalDateTime.now(clock));
    }

    /** Whether what ranks write to stderr belongs on stdout. */
    public boolean mergesStderr() {
        return options.mergesStderr();
    }

    /**
     * Writes the chunk to its rank's file, if it has one. It may block.
     *
     * @throws IOException with a message fit for the user
     */
    public void writeToFile(int rank, Stream stream, byte[] chunk) throws IOException {
        Optional<OutputPattern> file = options.file(shownAs(stream));
        if (file.isPresent()) {
            files.write(
                    file.get().forRank(job, rank, spec, firstSize),
                    source(rank, stream),
                    tag(rank, shownAs(stream)),
                    chunk);
        }
    }

    /**
     * What the console should show: the same array if that is untouched, an empty one for nothing.
     *
     * @param chunk whole lines, or a part of one
     */
    public byte[] format(int rank, Stream stream, byte[] chunk) {
        if (!options.onConsole(shownAs(stream))) {
            return NOTHING;
        }
        byte[] tag = tag(rank, shownAs(stream));
        if (tag.length == 0) {
            return chunk;
        }
        if (console.get() == null) {
            console.set(new Tagger());
        }
        return console.get().tag(source(rank, stream), tag, chunk);
    }

    private long source(int rank, Stream stream) {
        return (serial << Integer.SIZE) + 2L * rank + (stream == Stream.STDOUT ? 0 : 1);
    }

    public void close() throws IOException {
        files.close();
    }

    /** Closes what is still open of a job that has failed, or whose output has been written. This may block. */
    public void discard() {
        try {
            files.close();
        } catch (IOException nothingWasWritten) {
            // The job's ending has been told.
        }
    }

    private Stream shownAs(Stream stream) {
        return options.mergesStderr() ? Stream.STDOUT : stream;
    }

    private byte[] tag(int rank, Stream stream) {
        if (time.isEmpty() && label.isEmpty()) {
            return NOTHING;
        }
        StringBuilder tag = new StringBuilder();
        time.ifPresent(now -> tag.append('[').append(now.get()).append(']'));
        label.ifPresent(pattern -> tag.append(pattern.forRank(job, rank, spec, firstSize)));
        if (options.namesStream()) {
            tag.append(stream == Stream.STDOUT ? "<stdout>: " : "<stderr>: ");
        }
        return OsText.encode(tag.toString());
    }
}
