package jrun.launcher.client.pool;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import jrun.net.Sockets;

/** The pool's ends of the FIFOs that one {@code pool-client.bash} has made. */
final class Fifos implements AutoCloseable {
    private static final List<String> INCOMING = List.of("up", "0", "0e", "1e", "2e");
    private static final List<String> OUTGOING = List.of("down", "1", "2");
    private static final List<String> CLIENTS_OWN = List.of("life", "ready");

    private final Map<String, FileChannel> ends = new HashMap<>();

    /** @param stem their common name, up to the dot */
    Fifos(Path stem) throws IOException {
        try {
            for (String name : INCOMING) {
                ends.put(name, open(Path.of(stem + "." + name), READ));
            }
            for (String name : OUTGOING) {
                ends.put(name, open(Path.of(stem + "." + name), WRITE));
            }
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    /** The ends that are open stay so. */
    static void unlink(Path stem) throws IOException {
        for (List<String> names : List.of(INCOMING, OUTGOING, CLIENTS_OWN)) {
            for (String name : names) {
                Files.deleteIfExists(Path.of(stem + "." + name));
            }
        }
    }

    FileChannel get(String name) {
        return Objects.requireNonNull(ends.get(name), name);
    }

    /** Also frees the threads that wait on them. */
    @Override
    public void close() {
        ends.values().forEach(Sockets::closeQuietly);
    }

    /** Holding both ends keeps this from waiting for a client that has died. */
    private static FileChannel open(Path fifo, OpenOption end) throws IOException {
        try (FileChannel both = FileChannel.open(fifo, READ, WRITE)) {
            return FileChannel.open(fifo, end);
        }
    }
}
