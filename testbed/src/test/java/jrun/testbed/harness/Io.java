package jrun.testbed.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.stream.Stream;

/** File operations whose failure is simply the test's failure. */
public final class Io {
    private Io() {}

    /** Work that may throw. */
    public interface Action<T> {
        T run() throws IOException;
    }

    public static <T> T unchecked(Action<T> action) {
        try {
            return action.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static String read(Path file) {
        return unchecked(() -> Files.readString(file));
    }

    static Path permit(Path file, String permissions) {
        return unchecked(() -> Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(permissions)));
    }

    static void deleteTree(Path directory) {
        try (Stream<Path> files = unchecked(() -> Files.walk(directory))) {
            files.sorted(Comparator.reverseOrder()).forEach(file -> unchecked(() -> Files.deleteIfExists(file)));
        }
    }
}
