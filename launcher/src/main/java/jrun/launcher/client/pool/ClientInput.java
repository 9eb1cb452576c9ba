package jrun.launcher.client.pool;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;
import jrun.launcher.console.Streams;
import jrun.net.Sockets;
import org.jspecify.annotations.Nullable;

/** A client's stdin. Its cat cannot go back, so to read a file a second time the pool opens that itself. */
final class ClientInput implements Streams.Source {
    private static final String POSITION = "pos:";

    private final Path process;
    private final ClientStream relayed;
    private boolean begun;

    /** Present for a file. */
    private OptionalLong start = OptionalLong.empty();

    private @Nullable FileChannel reopened;

    /** @param process the client's directory in {@code /proc} */
    ClientInput(Path process, ClientStream relayed) {
        this.process = process;
        this.relayed = relayed;
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
        if (!begun) {
            begun = true;
            start = positionInFile();
        }
        return reopened == null ? relayed.read(into) : reopened.read(into);
    }

    @Override
    public boolean rewind() throws IOException {
        if (start.isPresent()) {
            if (reopened == null) {
                reopened = FileChannel.open(process.resolve("fd/0"));
            }
            reopened.position(start.getAsLong());
        }
        return start.isPresent();
    }

    @Override
    public void close() {
        if (reopened != null) {
            Sockets.closeQuietly(reopened);
        }
    }

    private OptionalLong positionInFile() {
        if (!Files.isRegularFile(process.resolve("fd/0"))) {
            return OptionalLong.empty();
        }
        try {
            return Files.readAllLines(process.resolve("fdinfo/0")).stream()
                    .filter(line -> line.startsWith(POSITION))
                    .mapToLong(line ->
                            Long.parseLong(line.substring(POSITION.length()).strip()))
                    .findFirst();
        } catch (IOException clientHasGone) {
            return OptionalLong.empty();
        }
    }
}
