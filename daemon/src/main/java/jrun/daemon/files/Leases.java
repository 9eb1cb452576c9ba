package jrun.daemon.files;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import jrun.net.Sockets;
import jrun.os.OsText;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The cache directories that are in use, which must not be pruned however old they are. Other processes learn of it
 * from a shared lock on a file beside each. Safe for any thread.
 */
final class Leases {
    static final String SUFFIX = ".in-use";

    private static final Logger LOG = LoggerFactory.getLogger("jrun.launch");

    /** One for the whole process, since closing any channel to a file gives up all of the process's locks on it. */
    private static final Map<Path, Lease> HELD = new ConcurrentHashMap<>();

    private Leases() {}

    private record Lease(Optional<FileChannel> lock, int holders) {}

    static void take(Path directory) {
        HELD.compute(
                directory,
                (key, held) -> held == null ? new Lease(lock(directory), 1) : new Lease(held.lock, held.holders + 1));
    }

    static void giveUp(Path directory) {
        HELD.computeIfPresent(directory, (key, held) -> {
            if (held.holders > 1) {
                return new Lease(held.lock, held.holders - 1);
            }
            held.lock.ifPresent(Sockets::closeQuietly);
            return null;
        });
    }

    /** Where locks do not work, whatever has ever been leased counts as in use. */
    static boolean isInUse(Path directory) {
        if (HELD.containsKey(directory)) {
            return true;
        }
        try (FileChannel file = FileChannel.open(lockFile(directory), StandardOpenOption.WRITE)) {
            return file.tryLock() == null;
        } catch (NoSuchFileException neverLeased) {
            return false;
        } catch (IOException | OverlappingFileLockException e) {
            LOG.debug("cannot tell whether {} is in use: {}", directory, e.toString());
            return true;
        }
    }

    static Path lockFile(Path directory) {
        return OsText.path(OsText.name(directory) + SUFFIX);
    }

    private static Optional<FileChannel> lock(Path directory) {
        FileChannel file = null;
        try {
            file = FileChannel.open(
                    lockFile(directory), StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
            file.tryLock(0, Long.MAX_VALUE, true);
            return Optional.of(file);
        } catch (IOException | OverlappingFileLockException e) {
            LOG.debug("cannot mark {} as in use: {}", directory, e.toString());
            Sockets.closeQuietly(file);
            return Optional.empty();
        }
    }
}
