package mpi.internal.link;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Closing, where a failure to close changes nothing. */
public final class Channels {
    private Channels() {}

    public static void close(@Nullable Closeable channel) {
        try {
            if (channel != null) {
                channel.close();
            }
        } catch (IOException e) {
            // The descriptor is released all the same.
        }
    }
}
