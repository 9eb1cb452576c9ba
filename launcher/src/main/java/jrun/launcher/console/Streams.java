package jrun.launcher.console;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import jrun.os.OsText;
import jrun.os.Self;

/**
 * The standard streams of the jrun that the user ran: this process, or a client of this pool.
 *
 * @param process its directory in {@code /proc}
 * @param stdout absent if it is the same file as stderr
 * @param startMillis when it began
 */
public record Streams(
        String process,
        Source stdin,
        Optional<Sink> stdout,
        Sink stderr,
        boolean stderrIsTerminal,
        LongSupplier startMillis) {

    /** A read blocks, and can be interrupted. */
    public interface Source {
        /** Returns -1 at the end, and 0 if it is to be tried again later. */
        int read(ByteBuffer into) throws IOException;

        /** Goes back to where the first read began. Returns false, and does nothing, unless this is a file. */
        default boolean rewind() throws IOException {
            return false;
        }

        /** Nothing is read afterwards. */
        default void close() {}
    }

    /** Both calls block. */
    public interface Sink {
        int write(ByteBuffer from) throws IOException;

        /** Returns once all that was written has arrived. Nothing is written afterwards. */
        default void finish() throws IOException {}
    }

    public static Streams own() {
        return new Streams(
                "/proc/self",
                new OwnStdin(),
                isSameFile(Path.of("/proc/self/fd/1"), Path.of("/proc/self/fd/2"))
                        ? Optional.empty()
                        : Optional.of(new FileOutputStream(FileDescriptor.out).getChannel()::write),
                new FileOutputStream(FileDescriptor.err).getChannel()::write,
                Self.isTerminal(2),
                () -> ManagementFactory.getRuntimeMXBean().getStartTime());
    }

    /** The file that this absolute name means to that process. */
    Path resolve(String name) {
        int standard = List.of("/dev/stdin", "/dev/stdout", "/dev/stderr").indexOf(name);
        if (standard >= 0) {
            return descriptor(Integer.toString(standard));
        }
        for (String own : List.of("/dev/fd/", "/proc/self/fd/")) {
            if (name.startsWith(own)) {
                return descriptor(name.substring(own.length()));
            }
        }
        return OsText.path(name);
    }

    public boolean isOpenAs(Path file, int descriptor) {
        return isSameFile(file, descriptor(Integer.toString(descriptor)));
    }

    private Path descriptor(String number) {
        return OsText.path(process + "/fd/" + number);
    }

    private static boolean isSameFile(Path one, Path other) {
        try {
            return Files.isSameFile(one, other);
        } catch (IOException e) {
            return false;
        }
    }

    private static final class OwnStdin implements Source {
        private final FileInputStream stdin = new FileInputStream(FileDescriptor.in);
        private long taken;

        @Override
        public int read(ByteBuffer into) throws IOException {
            try {
                int count = stdin.getChannel().read(into);
                taken += Math.max(count, 0);
                return count;
            } catch (IOException e) {
                // With TTIN ignored, this is how a terminal says that jrun is in the background for now.
                if (e instanceof ClosedChannelException || !Self.isTerminal(0)) {
                    throw e;
                }
                return 0;
            }
        }

        @Override
        public boolean rewind() throws IOException {
            if (!Files.isRegularFile(Path.of("/proc/self/fd/0"))) {
                return false;
            }
            stdin.getChannel().position(Math.max(0, stdin.getChannel().position() - taken));
            taken = 0;
            return true;
        }
    }
}
