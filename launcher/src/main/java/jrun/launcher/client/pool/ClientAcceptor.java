package jrun.launcher.client.pool;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import jrun.net.Sockets;
import jrun.os.Installation;
import jrun.os.OsText;
import jrun.os.Threads;
import jrun.os.Tools;
import org.slf4j.LoggerFactory;

/** The FIFO at which clients give the name of their own. It lies in a directory that only the owner can enter. */
public final class ClientAcceptor implements AutoCloseable {
    /** Names that directory. */
    public static final String POOL_VARIABLE = "JRUN_POOL";

    private static final int MAX_CLIENTS = 1024;

    /** A client takes eight descriptors, and as many again are left for ranks and links. */
    private static final int DESCRIPTORS_PER_CLIENT = 16;

    private static final long MKFIFO_DEADLINE_S = 10;

    private final Path directory;
    private final Executor loop;
    private final Consumer<ClientConnection> arrivals;
    private final FileChannel requests;
    private final Executor threads = Executors.newCachedThreadPool(work -> Threads.create("client", work));

    /** Further clients wait to be accepted. */
    private final Semaphore permits = new Semaphore(
            Math.min(MAX_CLIENTS, Sockets.descriptorLimit().orElse(Integer.MAX_VALUE) / DESCRIPTORS_PER_CLIENT + 1));

    /** {@code arrivals} is called on the loop. */
    ClientAcceptor(Path directory, Executor loop, Consumer<ClientConnection> arrivals) throws IOException {
        this.directory = directory;
        this.loop = loop;
        this.arrivals = arrivals;
        Files.write(
                directory.resolve("client.bash"),
                OsText.encode(Installation.current().script("pool-client.bash")));
        this.requests = FileChannel.open(makeFifo(directory.resolve("accept")), READ, WRITE);
        Threads.start("accept", this::acceptAll);
    }

    @Override
    public void close() {
        Sockets.closeQuietly(requests);
    }

    private static Path makeFifo(Path fifo) throws IOException {
        Process mkfifo = new ProcessBuilder(Tools.find("setsid"), Tools.find("mkfifo"), fifo.toString()).start();
        try {
            if (!mkfifo.waitFor(MKFIFO_DEADLINE_S, TimeUnit.SECONDS) || mkfifo.exitValue() != 0) {
                throw new IOException("mkfifo could not make " + fifo);
            }
            return fifo;
        } catch (InterruptedException e) {
            throw new IllegalStateException("nothing interrupts this thread", e);
        } finally {
            mkfifo.destroyForcibly();
        }
    }

    private void acceptAll() {
        try (InputStream names = new BufferedInputStream(Channels.newInputStream(requests))) {
            while (true) {
                String name = ClientRequest.word(names);
                // An empty one is from a client that wonders whether the pool is still there.
                if (!name.isEmpty()) {
                    accept(directory.resolve(name));
                }
            }
        } catch (IOException closed) {
            // The pool is ending.
        }
    }

    private void accept(Path stem) {
        permits.acquireUninterruptibly();
        try {
            threads.execute(() -> serve(stem));
        } catch (OutOfMemoryError noThread) {
            permits.release();
            refuse(stem);
        }
    }

    private void serve(Path stem) {
        try (Fifos fifos = new Fifos(stem)) {
            ClientConnection client = new ClientConnection(stem, fifos);
            loop.execute(() -> arrivals.accept(client));
            client.passOnSignals(loop);
        } catch (IOException e) {
            LoggerFactory.getLogger("jrun.launch").debug("cannot serve the client {}: {}", stem, e.toString());
            refuse(stem);
        } finally {
            permits.release();
        }
    }

    /** A client that finds its FIFOs gone says that it cannot use the pool. */
    private static void refuse(Path stem) {
        try {
            Fifos.unlink(stem);
        } catch (IOException e) {
            // They go with the directory.
        }
    }
}
