package jrun.daemon.wireup;

import java.io.Closeable;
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
import java.util.function.Supplier;
import jrun.daemon.ExitStatus;
import jrun.daemon.message.JobChannel;
import jrun.daemon.message.JobReport;
import jrun.daemon.os.Threads;
import jrun.daemon.os.Trouble;

/**
 * The sockets of one front end. A thread of its own only waits for them to be ready; the event loop does all the
 * reading and writing, none of which blocks, and the thread waits for it, so nothing queues between the two.
 *
 * @param <R> what ranks ask
 */
final class RankServer<R> {
    static final int BACKLOG = 4096;

    /** Twice what all senders' windows come to, so only a rank that breaks the protocol gets here. */
    private static final long MAX_UNSENT_BYTES = 128L << 20;

    private final ServerSocketChannel listener;
    private final JobChannel job;
    private final Supplier<Decoder<R>> decoders;
    private final Function<Connection, Session<R>> sessions;
    private final Selector selector;
    private final List<Peer> peers = new ArrayList<>();

    RankServer(
            ServerSocketChannel listener,
            JobChannel job,
            Supplier<Decoder<R>> decoders,
            Function<Connection, Session<R>> sessions)
            throws IOException {
        this.listener = listener;
        this.job = job;
        this.decoders = decoders;
        this.sessions = sessions;
        this.selector = Selector.open();
        listener.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT, (Runnable) this::accept);
        Threads.start("rank sockets", this::select);
    }

    /** On the loop. */
    void close() {
        closeQuietly(selector);
        closeQuietly(listener);
        for (Peer peer : peers) {
            closeQuietly(peer.socket);
        }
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

    private void accept() {
        try {
            for (SocketChannel socket = listener.accept(); socket != null; socket = listener.accept()) {
                peers.add(new Peer(socket));
            }
        } catch (IOException e) {
            closeQuietly(listener);
            fail(e);
        }
    }

    private void fail(IOException cause) {
        job.report(new JobReport.Fault(
                job.job(), ExitStatus.JRUN_FAILED, "cannot serve the ranks: " + Trouble.describe(cause)));
    }

    private static void closeQuietly(Closeable closeable) {
        try {
            closeable.close();
        } catch (IOException e) {
            // Nothing more can be done for it.
        }
    }

    private final class Peer implements Connection {
        private final SocketChannel socket;
        private final SelectionKey key;
        private final Decoder<R> decoder = decoders.get();
        private final Deque<ByteBuffer> unsent = new ArrayDeque<>();
        private final Session<R> session;
        private long unsentBytes;

        Peer(SocketChannel socket) throws IOException {
            this.socket = socket;
            this.session = sessions.apply(this);
            this.key = socket.configureBlocking(false).register(selector, SelectionKey.OP_READ);
            key.attach((Runnable) this::onReady);
        }

        @Override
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

        @Override
        public void close() {
            end(Optional.empty());
        }

        private void onReady() {
            write();
            List<R> requests = new ArrayList<>();
            try {
                boolean open = decoder.read(socket, requests);
                for (int i = 0; i < requests.size() && key.isValid(); i++) {
                    session.onRequest(requests.get(i));
                }
                if (!open) {
                    end(Optional.empty());
                }
            } catch (ProtocolException e) {
                end(Optional.of(Trouble.describe(e)));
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
            if (peers.remove(this)) {
                closeQuietly(socket);
                selector.wakeup();
                session.onClosed(problem);
            }
        }
    }

    /** Cuts one connection's bytes into requests. */
    interface Decoder<R> {
        /** Reads once. Returns false at the end of the stream. */
        boolean read(ReadableByteChannel from, List<R> into) throws IOException;
    }

    /** Serves one connection. */
    interface Session<R> {
        void onRequest(R request) throws ProtocolException;

        /** The last call. */
        void onClosed(Optional<String> problem);
    }

    /** The way back to a rank. */
    interface Connection {
        void send(ByteBuffer bytes);

        void close();
    }
}
