package jrun.launcher.client.sweep;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import jrun.launcher.console.Streams;
import jrun.os.OsText;
import org.jspecify.annotations.Nullable;

/** Keeps one stream of a job until its end: in memory while it is small, and then in a file that has no name. */
final class Spool implements Streams.Sink {
    private static final int MEMORY_BYTES = 64 << 10;

    private final String directory;
    private final ByteArrayOutputStream memory = new ByteArrayOutputStream(0);
    private @Nullable FileChannel file;

    Spool(String directory) {
        this.directory = directory;
    }

    /** An unnamed file is gone with the process, however that ends. */
    static FileChannel newFile(String directory) throws IOException {
        Path name = Files.createTempFile(OsText.path(directory), "jrun-", null);
        try {
            return FileChannel.open(name, StandardOpenOption.READ, StandardOpenOption.WRITE);
        } finally {
            Files.delete(name);
        }
    }

    @Override
    public synchronized int write(ByteBuffer from) throws IOException {
        if (file == null && memory.size() + from.remaining() <= MEMORY_BYTES) {
            memory.write(from.array(), from.arrayOffset() + from.position(), from.remaining());
            return from.remaining();
        } else if (file == null) {
            file = newFile(directory);
        }
        return file.write(from);
    }

    /** For the loop, once nothing writes any more. */
    boolean isEmpty() {
        return memory.size() == 0 && file == null;
    }

    /** To be read once, and closed. */
    synchronized InputStream open() throws IOException {
        InputStream head = new ByteArrayInputStream(memory.toByteArray());
        return file == null ? head : new SequenceInputStream(head, Channels.newInputStream(file.position(0)));
    }
}
