package jrun.net;

import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Unpredictable bytes, straight from the kernel, because SecureRandom is slow to start. */
public final class Entropy {
    private static final String SOURCE = "/dev/urandom";

    // Kept open, so that a process that has run out of descriptors can still finish its handshakes.
    private static @Nullable DataInputStream source;

    private Entropy() {}

    public static synchronized byte[] bytes(int count) {
        try {
            if (source == null) {
                source = new DataInputStream(new FileInputStream(SOURCE));
            }
            byte[] bytes = new byte[count];
            source.readFully(bytes);
            return bytes;
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read " + SOURCE + ": " + e.getMessage(), e);
        }
    }

    /** Returns {@code bytes} random bytes as twice as many hexadecimal digits. */
    public static String hex(int bytes) {
        return HexFormat.of().formatHex(bytes(bytes));
    }
}
