package jrun.launcher.start;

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
import jrun.daemon.boot.Bootstrap.Recruit;
import jrun.daemon.boot.Progress;
import jrun.daemon.boot.Tunnel;
import jrun.daemon.os.OsText;
import jrun.daemon.os.Threads;
import jrun.daemon.os.Tools;
import jrun.daemon.os.Trouble;
import jrun.rml.EventLoop;

/** One ssh, srun or other process that carries {@link Briefing} to daemons and their words back. */
final class Carrier {
    private static final int MAX_LINE_BYTES = 4096;
    private static final int MAX_UNHEARD_LINES = 64;

    /** A master that ssh leaves in the background keeps the pipes open, so their end cannot be waited for. */
    private static final long LAST_WORDS_MS = 500;

    private static final Duration KILL_DELAY = Duration.ofSeconds(1);

    private final Process process;
    private final Briefing briefing;
    private final EventLoop loop;
    private final Consumer<String> lines;
    private final Semaphore unheard = new Semaphore(MAX_UNHEARD_LINES);
    private final Set<Progress.Kind> answered = EnumSet.noneOf(Progress.Kind.class);

    /** At most five writes in all, on a thread that goes away between them. */
    private final ExecutorService writer = new ThreadPoolExecutor(
            0, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), work -> Threads.create("briefing", work));

    private volatile boolean tunnelling;

    /** {@code lines} and then {@code ended} are called on the loop. */
    Carrier(
            ProcessBuilder command,
            List<Recruit> recruits,
            Briefing briefing,
            EventLoop loop,
            Consumer<String> lines,
            IntConsumer ended)
            throws IOException {
        this.briefing = briefing;
        this.loop = loop;
        this.lines = lines;
        // In a session of its own, so that Ctrl-C and Ctrl-Z reach the launcher alone.
        List<String> detached = new ArrayList<>(List.of(Tools.find("setsid"), "--"));
        detached.addAll(command.command());
        this.process = command.command(detached)
                .redirectErrorStream(!briefing.tunnels())
                .start();
        List<Thread> readers = new ArrayList<>(List.of(Threads.start("words", () -> read(process.getInputStream()))));
        if (briefing.tunnels()) {
            readers.add(Threads.start("words", () -> read(process.getErrorStream())));
        }
        write(briefing::writeScript);
        write(stdin -> briefing.writeBootstrap(stdin, recruits));
        Threads.start("carrier", () -> awaitEnd(readers, ended));
    }

    /** Under srun all nodes share one stdin, where each finds the one answer to whichever of them asked first. */
    void answer(Progress request) {
        if (request.kind() == Progress.Kind.NEED_LISTING && answered.add(request.kind())) {
            write(briefing::writeListing);
        } else if (request.kind() == Progress.Kind.NEED_FILES && answered.add(request.kind())) {
            write(briefing::writeFiles);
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
                hear("jrun cannot send its own " + Trouble.describe(ownFile));
                loop.execute(this::kill);
            } catch (IOException gone) {
                // Its exit status and last words say more.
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
                    if (briefing.tunnels() && text.equals(Tunnel.OPENING)) {
                        tunnel(in);
                        return;
                    }
                    hear(text);
                }
            }
            hear(OsText.decode(line.toByteArray()));
        } catch (IOException closed) {
            // The process has ended.
        }
    }

    private void tunnel(InputStream in) throws IOException {
        tunnelling = true;
        try (Socket socket =
                new Socket(briefing.loopback().getAddress(), briefing.loopback().getPort())) {
            Tunnel.join(socket, in, process.getOutputStream());
        }
    }

    private void hear(String line) {
        if (!line.isEmpty()) {
            unheard.acquireUninterruptibly();
            loop.execute(() -> {
                unheard.release();
                lines.accept(line);
            });
        }
    }

    private void awaitEnd(List<Thread> readers, IntConsumer ended) {
        try {
            int status = process.waitFor();
            for (Thread reader : readers) {
                reader.join(LAST_WORDS_MS);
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
