package jrun.daemon.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jrun.daemon.os.OsText;
import jrun.daemon.os.Scratch;
import jrun.daemon.os.Trouble;
import jrun.net.Entropy;
import org.slf4j.LoggerFactory;

/**
 * A job's private directories on one node. Their names are random and made with one exclusive call, so another user
 * can neither guess nor plant them.
 *
 * @param sockets short enough to hold Unix sockets
 */
record JobDirectories(Path sockets, Optional<Path> sharedMemory) {
    /** A socket's whole path must fit in 108 bytes. */
    private static final int MAX_PARENT_LENGTH = 60;

    static JobDirectories create(Map<String, String> environment, Warden warden) throws IOException {
        return new JobDirectories(forSockets(environment.getOrDefault("TMPDIR", ""), warden), forSharedMemory(warden));
    }

    private static Path forSockets(String preferred, Warden warden) throws IOException {
        List<String> problems = new ArrayList<>();
        for (String parent : Scratch.roomiestFirst(List.of(preferred, "/tmp", "/var/tmp", "/dev/shm"))) {
            // A rank's JVM cannot name anything but ASCII in every locale.
            if (parent.startsWith("/") && parent.length() <= MAX_PARENT_LENGTH && OsText.isAscii(parent)) {
                try {
                    return createIn(parent, warden);
                } catch (IOException e) {
                    problems.add(Trouble.describe(e));
                }
            }
        }
        throw new IOException("there is no directory to write in (" + String.join("; ", problems) + "); set TMPDIR");
    }

    private static Optional<Path> forSharedMemory(Warden warden) {
        try {
            return Optional.of(createIn("/dev/shm", warden));
        } catch (IOException e) {
            LoggerFactory.getLogger("jrun.launch").debug("ranks get no shared memory: {}", e.toString());
            return Optional.empty();
        }
    }

    private static Path createIn(String parent, Warden warden) throws IOException {
        String name = OsText.resolve(parent, "jrun-" + Entropy.hex(8));
        warden.removeAtTheEnd(name);
        return Files.createDirectory(
                Path.of(name), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }
}
