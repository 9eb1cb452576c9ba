package jrun.testbed.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;

/** What one stream of a command has carried so far. */
final class Capture {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final Thread reader;

    Capture(InputStream stream) {
        reader = new Thread(() -> read(stream), "capture");
        reader.setDaemon(true);
        reader.start();
    }

    String text() {
        return bytes.toString(UTF_8);
    }

    boolean hasEnded() {
        return !reader.isAlive();
    }

    private void read(InputStream stream) {
        try (stream) {
            stream.transferTo(bytes);
        } catch (IOException e) {
            bytes.writeBytes(("<unreadable: " + e + ">").getBytes(UTF_8));
        }
    }
}
