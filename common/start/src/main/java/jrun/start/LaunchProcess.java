package jrun.start;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.file.FileSystemException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import jrun.os.ErrorText;
import jrun.os.OsText;
import jrun.os.Threads;
import jrun.os.Tools;
import jrun.protocol.Bootstrap.Member;
import jrun.protocol.Progress;
import jrun.rml.EventLoop;

/** One ssh, srun or other process that carries {@link BootstrapInput} to daemons and their output back. */
final class LaunchProcess {
    private static final int MAX_LINE_BYTES = 4096;
    private static final int MAX_QUEUED_LINES = 64;

    /** A master that ssh leaves in the background keeps the pipes open, so their end cannot be waited for. */
    private static final long DRAIN_MS = 500;

    private static final Duration KILL_DELAY = Duration.ofSeconds(1);

    private final Process process;
    private final BootstrapInput input;
    private final EventLoop loop;
    private final Consumer<String> lines;
    private final Semaphore queueSpace = new Semaphore(MAX_QUEUED_LINES);
    private final Set<Progress.Kind> answered = EnumSet.noneOf(Progress.Kind.class);

    /** At most five writes in all, on a thread that goes away between them. */
    private final ExecutorService writer = new ThreadPoolExecutor(
            0, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), work -> Threads.create("login stdin", work));

    private volatile boolean tunnelling;

    /** {@code lines} and then {@code ended} are called on the loop. */
    LaunchProcess(
            ProcessBuilder command,
            List<Member> members,
            BootstrapInput input,
            EventLoop loop,
            Consumer<String> lines,
            IntConsumer ended)
            throws IOException {
        this.input = input;
        this.loop = loop;
        this.lines = lines;
        // In a session of its own, so that Ctrl-C and Ctrl-Z reach the launcher alone.
        List<String> detached = new ArrayList<>(List.of(Tools.find("setsid"), "--"));
        detached.addAll(command.command());
        this.process =
                command.command(detached).redirectErrorStream(!input.tunnels()).start();
        List<Thread> readers =
                new ArrayList<>(List.of(Threads.start("login output", () -> read(process.getInputStream()))));
        if (input.tunnels()) {
            readers.add(Threads.start("login output", () -> read(process.getErrorStream())));
        }
        write(input::writeScript);
        write(stdin -> input.writeBootstrap(stdin, members));
        Threads.start("login exit", () -> awaitEnd(readers, ended));
    }

    /** Under srun all nodes share one stdin, where each finds the one answer to whichever of them asked first. */
    void answer(Progress request) {
        if (request.kind() == Progress.Kind.NEED_LISTING && answered.add(request.kind())) {
            write(input::writeListing);
        } else if (request.kind() == Progress.Kind.NEED_FILES && answered.add(request.kind())) {
            write(input::writeFiles);
        }
    }

    /** A tunnel closes stdin by itself, after the link's last message. */
    void release(boolean evenTunnel) {
        if (evenTunnel || !tunnelling) {
            write(OutputStream::close);
        }
    }

    /** TERM lets srun cancel its step, and KILL follows in case it does not return. */
    void kill() {
        ProcessHandle handle = process.toHandle();
        handle.destroy();
        loop.schedule(KILL_DELAY, handle::destroyForcibly);
    }

    private void write(Write write) {
        writer.execute(() -> {
            try {
                write.to(process.getOutputStream());
                process.getOutputStream().flush();
            } catch (FileSystemException ownFile) {
                deliver("jrun cannot send its own " + ErrorText.describe(ownFile));
                loop.execute(this::kill);
            } catch (IOException gone) {
                // Its exit status and last lines say more.
            }
        });
    }

    private void read(InputStream in) {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        try {
            for (int next = in.read(); next >= 0; next = in.read()) {
                if (next != '\n') {
                    line.write(next);
                }
                if (next == '\n' || line.size() >= MAX_LINE_BYTES) {
                    String text = OsText.decode(line.toByteArray()).replace("\r", "");
                    line.reset();
                    if (input.tunnels() && text.equals(Tunnel.OPENING)) {
                        tunnel(in);
                        return;
                    }
                    deliver(text);
                }
            }
            deliver(OsText.decode(line.toByteArray()));
        } catch (IOException closed) {
            // The process has ended.
        }
    }

    private void tunnel(InputStream in) throws IOException {
        tunnelling = true;
        try (Socket socket =
                new Socket(input.loopback().getAddress(), input.loopback().getPort())) {
            Tunnel.join(socket, in, process.getOutputStream());
        }
    }

    private void deliver(String line) {
        if (!line.isEmpty()) {
            queueSpace.acquireUninterruptibly();
            loop.execute(() -> {
                queueSpace.release();
                lines.accept(line);
            });
        }
    }

    private void awaitEnd(List<Thread> readers, IntConsumer ended) {
        try {
            int status = process.waitFor();
            for (Thread reader : readers) {
                reader.join(DRAIN_MS);
            }
            loop.execute(() -> ended.accept(status));
        } catch (InterruptedException e) {
            throw new IllegalStateException("nothing interrupts this thread", e);
        }
    }

    private interface Write {
        void to(OutputStream stdin) throws IOException;
    }
}
