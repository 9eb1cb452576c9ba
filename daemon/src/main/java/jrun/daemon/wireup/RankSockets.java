package jrun.daemon.wireup;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import jrun.net.Sockets;
import jrun.os.ErrorText;
import jrun.os.ExitStatus;
import jrun.os.Threads;
import jrun.protocol.JobChannel;
import jrun.protocol.JobReport;

/**
 * The sockets of one job's front ends. A thread of its own only waits for them to be ready; the event loop does all
 * the reading and writing, none of which blocks, and the thread waits for it, so nothing queues between the two.
 */
public final class RankSockets {
    static final int BACKLOG = 4096;

    /** Twice what all senders' windows come to, so only a rank that breaks the protocol gets here. */
    private static final long MAX_UNSENT_BYTES = 128L << 20;

    private static final int MAX_ACCEPTED_AT_ONCE = 64;

    /** Far more than a socket's buffer takes. The end never comes while a child of the rank holds the socket. */
    private static final int MAX_LAST_READS = 4096;

    private final JobChannel job;
    private final Selector selector;

    public RankSockets(JobChannel job) throws IOException {
        this.job = job;
        this.selector = Selector.open();
        Threads.start("rank sockets", this::select);
    }

    /** From any thread. */
    void listen(ServerSocketChannel listener, AcceptHandler acceptHandler) throws IOException {
        SelectionKey key = listener.configureBlocking(false).register(selector, 0);
        key.attach((Runnable) () -> accept(listener, key, acceptHandler));
        awaitConnections(key);
    }

    /** Serves a connected socket from now on, and closes it in the end. */
    public Connection attach(SocketChannel socket, Function<Connection, Session> sessions) throws IOException {
        if (!selector.isOpen()) {
            socket.close();
            throw new IOException("the job is over");
        }
        Connection connection = new Connection(socket, sessions);
        selector.wakeup();
        return connection;
    }

    /** Closes every socket, and tells no session. */
    public void close() {
        for (SelectionKey key : List.copyOf(selector.keys())) {
            Sockets.closeQuietly(key.channel());
        }
        Sockets.closeQuietly(selector);
    }

    private void select() {
        try {
            while (true) {
                List<SelectionKey> ready = new ArrayList<>();
                selector.select(ready::add);
                CountDownLatch served = new CountDownLatch(1);
                job.loop().execute(() -> {
                    ready.forEach(this::serve);
                    served.countDown();
                });
                served.await();
            }
        } catch (ClosedSelectorException | CancelledKeyException | InterruptedException e) {
            // The job is over.
        } catch (IOException e) {
            job.loop().execute(() -> fail(e));
        }
    }

    private void serve(SelectionKey key) {
        if (key.isValid()) {
            ((Runnable) key.attachment()).run();
        }
    }

    void fail(IOException cause) {
        if (selector.isOpen()) {
            job.report(new JobReport.Fault(
                    job.job(), ExitStatus.JRUN_FAILED, "cannot serve the ranks: " + ErrorText.describe(cause)));
        }
    }

    private void accept(ServerSocketChannel listener, SelectionKey key, AcceptHandler handler) {
        List<SocketChannel> arrivals = new ArrayList<>();
        key.interestOps(0);
        try {
            for (SocketChannel socket = listener.accept(); socket != null; socket = listener.accept()) {
                arrivals.add(socket);
                if (arrivals.size() == MAX_ACCEPTED_AT_ONCE) {
                    break;
                }
            }
            handler.onArrivals(arrivals, () -> awaitConnections(key));
        } catch (IOException e) {
            arrivals.forEach(Sockets::closeQuietly);
            fail(e);
        }
    }

    private void awaitConnections(SelectionKey key) {
        if (key.isValid()) {
            key.interestOps(SelectionKey.OP_ACCEPT);
            selector.wakeup();
        }
    }

    /** One rank's socket. */
    public final class Connection {
        private final SocketChannel socket;
        private final SelectionKey key;
        private final Deque<ByteBuffer> unsent = new ArrayDeque<>();
        private final Session session;
        private long unsentBytes;

        private Connection(SocketChannel socket, Function<Connection, Session> sessions) throws IOException {
            this.socket = socket;
            this.session = sessions.apply(this);
            this.key =
                    socket.configureBlocking(false).register(selector, SelectionKey.OP_READ, (Runnable) this::onReady);
        }

        public void send(ByteBuffer bytes) {
            if (!key.isValid()) {
                return;
            }
            unsent.add(bytes);
            unsentBytes += bytes.remaining();
            if (unsentBytes > MAX_UNSENT_BYTES) {
                end(Optional.of("it has left " + (MAX_UNSENT_BYTES >> 20) + " MiB unread"));
            } else if (unsent.size() == 1) {
                write();
            }
        }

        public void close() {
            end(Optional.empty());
        }

        /** Serves what a rank that has exited left in the socket, without waiting for its turn. */
        void readRest() {
            for (int reads = 0; key.isValid() && reads < MAX_LAST_READS; reads++) {
                onReady();
            }
        }

        private void onReady() {
            write();
            try {
                if (!session.onReadable(socket)) {
                    end(Optional.empty());
                }
            } catch (ProtocolException e) {
                end(Optional.of(ErrorText.describe(e)));
            } catch (IOException reset) {
                end(Optional.empty());
            }
        }

        private void write() {
            try {
                while (!unsent.isEmpty()) {
                    unsentBytes -= socket.write(unsent.element());
                    if (unsent.element().hasRemaining()) {
                        break;
                    }
                    unsent.remove();
                }
            } catch (IOException gone) {
                // The rank has closed its end, but what it wrote before that is still to be read.
                unsent.clear();
                unsentBytes = 0;
            }
            int interest = SelectionKey.OP_READ | (unsent.isEmpty() ? 0 : SelectionKey.OP_WRITE);
            if (key.interestOps() != interest) {
                key.interestOps(interest);
                selector.wakeup();
            }
        }

        private void end(Optional<String> problem) {
            if (key.isValid()) {
                Sockets.closeQuietly(socket);
                selector.wakeup();
                session.onClosed(problem);
            }
        }
    }

    /** Decides which of a listener's connections are served. */
    interface AcceptHandler {
        /** Nobody else is accepted until {@code next} has been run, on the loop. */
        void onArrivals(List<SocketChannel> arrivals, Runnable next) throws IOException;
    }

    /** Serves one connection. */
    public interface Session {
        /**
         * Reads once, and returns false at the end of the stream.
         *
         * @throws ProtocolException to end the connection with a problem
         */
        boolean onReadable(ReadableByteChannel from) throws IOException;

        /** The last call. */
        void onClosed(Optional<String> problem);
    }
}
