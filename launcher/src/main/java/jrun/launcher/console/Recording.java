package jrun.launcher.console;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Optional;
import jrun.launcher.cli.Awaited;
import jrun.launcher.cli.Invocation;
import jrun.launcher.cli.Option;
import jrun.launcher.cli.Options;
import jrun.launcher.cli.UsageException;
import jrun.net.Sockets;
import jrun.os.ErrorText;
import jrun.os.OsText;
import jrun.os.ProcessLimits;
import jrun.protocol.spec.Stream;

/** What the user wants done with a run's {@link Event}s. */
public record Recording(Optional<Target> events, boolean timing, boolean summary) {
    /** Where {@code --events} writes. */
    public sealed interface Target {}

    /** Opening one of jrun's own streams again would truncate it. */
    record ToStream(Stream stream) implements Target {}

    record ToFile(FileChannel file) implements Target, Streams.Sink {
        @Override
        public int write(ByteBuffer from) throws IOException {
            return file.write(from);
        }

        @Override
        public void finish() throws IOException {
            file.close();
        }
    }

    /** It may block, since the file may be a FIFO. */
    public static Recording open(Options options, Invocation invocation, Streams streams, ProcessLimits limits)
            throws UsageException {
        Optional<String> name =
                options.last(Option.EVENTS).map(file -> OsText.resolve(invocation.directory(), file.text()));
        name.ifPresent(Awaited::set);
        try {
            return new Recording(
                    name.isPresent()
                            ? Optional.of(target(streams.resolve(name.get()), streams, limits))
                            : Optional.empty(),
                    options.isOn(Option.TIMING),
                    options.isOn(Option.SUMMARY));
        } catch (IOException e) {
            throw new UsageException("--events: cannot write " + ErrorText.describe(e));
        }
    }

    /** For a run that has ended in the meantime. */
    public void abandon() {
        if (events.orElse(null) instanceof ToFile target) {
            Sockets.closeQuietly(target.file);
        }
    }

    private static Target target(Path file, Streams streams, ProcessLimits limits) throws IOException {
        if (streams.isOpenAs(file, 1)) {
            return new ToStream(Stream.STDOUT);
        }
        return streams.isOpenAs(file, 2) ? new ToStream(Stream.STDERR) : new ToFile(limits.create(file));
    }
}
