package jrun.daemon;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import jrun.os.OsText;
import jrun.os.Threads;
import jrun.protocol.Progress;
import jrun.start.Tunnel;

/** A daemon's standard streams, whose other ends the launcher holds through ssh or srun. */
public final class ParentChannel {
    private static final int MAX_UNSENT_LINES = 10_000;
    private static final long FLUSH_DEADLINE_MS = 1000;
    private static final String END = "";

    /** Unlike {@code System.in}, a channel can be closed under its reader, so the JVM need not wait for it at exit. */
    private final FileChannel stdin = new FileInputStream(FileDescriptor.in).getChannel();

    private final BlockingQueue<String> lines = new ArrayBlockingQueue<>(MAX_UNSENT_LINES);
    private final Thread writer = Threads.start("progress", this::writeLines);

    /** Never blocks: if nobody is reading, a trace must not stall the daemon. */
    public void say(Progress.Kind kind, String text) {
        lines.offer(new Progress(kind, text).toLine() + "\n");
    }

    /** Runs {@code ended}, on another thread, when the launcher closes stdin or dies. */
    public void watch(Runnable ended) {
        Threads.start("stdin", () -> {
            try {
                // Under srun, what the launcher sends for other nodes arrives here too.
                Channels.newInputStream(stdin).transferTo(OutputStream.nullOutputStream());
            } catch (IOException closed) {
                // As good as the end.
            }
            ended.run();
        });
    }

    /** In place of {@link #watch}: returns a loopback address that leads to the launcher. */
    public InetSocketAddress openTunnel() throws IOException {
        ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        OutputStream stdout = new FileOutputStream(FileDescriptor.out);
        stdout.write(("\n" + Tunnel.OPENING + "\n").getBytes(StandardCharsets.US_ASCII));
        InetSocketAddress address = new InetSocketAddress(listener.getInetAddress(), listener.getLocalPort());
        Threads.start("tunnel listener", () -> {
            try {
                Socket socket;
                try (listener) {
                    socket = listener.accept();
                }
                Tunnel.join(socket, Channels.newInputStream(stdin), stdout);
            } catch (IOException ended) {
                // The link above notices.
            }
        });
        return address;
    }

    /** Sends what has been said, within a deadline, and frees the threads that would delay the exit. */
    public void close() throws IOException, InterruptedException {
        if (lines.offer(END, FLUSH_DEADLINE_MS, TimeUnit.MILLISECONDS)) {
            writer.join(FLUSH_DEADLINE_MS);
        }
        stdin.close();
    }

    private void writeLines() {
        OutputStream stderr = new FileOutputStream(FileDescriptor.err);
        try {
            for (String line = lines.take(); !line.equals(END); line = lines.take()) {
                stderr.write(OsText.encode(line));
            }
        } catch (IOException | InterruptedException gone) {
            // There is nobody left to tell.
        }
    }
}
