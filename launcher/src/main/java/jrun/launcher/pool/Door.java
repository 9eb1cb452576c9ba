package jrun.launcher.pool;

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
import jrun.daemon.Installation;
import jrun.daemon.os.OsText;
import jrun.daemon.os.Threads;
import jrun.daemon.os.Tools;
import jrun.net.Sockets;
import org.slf4j.LoggerFactory;

/** The FIFO at which clients give the name of their own. It lies in a directory that only the owner can enter. */
public final class Door implements AutoCloseable {
    /** Names that directory. */
    public static final String POOL_VARIABLE = "JRUN_POOL";

    private static final int MAX_CLIENTS = 1024;

    /** A client takes eight descriptors, and as many again are left for ranks and links. */
    private static final int DESCRIPTORS_PER_CLIENT = 16;

    private static final long MKFIFO_DEADLINE_S = 10;

    private final Path directory;
    private final Executor loop;
    private final Consumer<Client> arrivals;
    private final FileChannel knocks;
    private final Executor threads = Executors.newCachedThreadPool(work -> Threads.create("client", work));

    /** Further clients wait at the door. */
    private final Semaphore room = new Semaphore(
            Math.min(MAX_CLIENTS, Sockets.descriptorLimit().orElse(Integer.MAX_VALUE) / DESCRIPTORS_PER_CLIENT + 1));

    /** {@code arrivals} is called on the loop. */
    Door(Path directory, Executor loop, Consumer<Client> arrivals) throws IOException {
        this.directory = directory;
        this.loop = loop;
        this.arrivals = arrivals;
        Files.write(
                directory.resolve("client.bash"),
                OsText.encode(Installation.current().script("pool-client.bash")));
        this.knocks = FileChannel.open(makeFifo(directory.resolve("door")), READ, WRITE);
        Threads.start("door", this::admitAll);
    }

    @Override
    public void close() {
        Sockets.closeQuietly(knocks);
    }

    private static Path makeFifo(Path fifo) throws IOException {
        Process mkfifo = new ProcessBuilder(Tools.find("mkfifo"), fifo.toString()).start();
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

    private void admitAll() {
        try (InputStream names = new BufferedInputStream(Channels.newInputStream(knocks))) {
            while (true) {
                String name = Submission.word(names);
                // An empty one is from a client that wonders whether the pool is still there.
                if (!name.isEmpty()) {
                    admit(directory.resolve(name));
                }
            }
        } catch (IOException closed) {
            // The pool is ending.
        }
    }

    private void admit(Path line) {
        room.acquireUninterruptibly();
        try {
            threads.execute(() -> serve(line));
        } catch (OutOfMemoryError noThread) {
            room.release();
            turnAway(line);
        }
    }

    private void serve(Path line) {
        try (Fifos fifos = new Fifos(line)) {
            Client client = new Client(line, fifos);
            loop.execute(() -> arrivals.accept(client));
            client.passOnSignals(loop);
        } catch (IOException e) {
            LoggerFactory.getLogger("jrun.launch").debug("cannot serve the client {}: {}", line, e.toString());
            turnAway(line);
        } finally {
            room.release();
        }
    }

    /** A client that finds its FIFOs gone says that it cannot use the pool. */
    private static void turnAway(Path line) {
        try {
            Fifos.unlink(line);
        } catch (IOException e) {
            // They go with the directory.
        }
    }
}
