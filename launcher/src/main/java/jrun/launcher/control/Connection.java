package jrun.launcher.control;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import jrun.daemon.message.Json;
import jrun.daemon.os.Threads;

/**
 * One end of a control socket: messages, each after its length. Sending never blocks. What queues is bounded by the
 * job's credits, since a client confirms output only once it is written.
 *
 * @param <M> what this end sends
 */
public final class Connection<M> {
    private static final int MAX_MESSAGE_BYTES = 128 << 20;
    private static final int MAX_UNDELIVERED = 16;

    private final SocketChannel socket;
    private final ExecutorService writer = Executors.newSingleThreadExecutor(work -> Threads.create("control", work));

    public Connection(SocketChannel socket) {
        this.socket = socket;
    }

    /** Delivers on {@code loop} whatever arrives, and then the end. */
    public <I> void listen(Class<I> type, Executor loop, Listener<I> listener) {
        Threads.start("control", () -> {
            Semaphore room = new Semaphore(MAX_UNDELIVERED);
            try {
                while (true) {
                    I message = receive(socket, type);
                    room.acquireUninterruptibly();
                    loop.execute(() -> {
                        room.release();
                        listener.onMessage(message);
                    });
                }
            } catch (IOException ended) {
                loop.execute(listener::onClosed);
            }
        });
    }

    public void send(M message) {
        sendLater(() -> message);
    }

    /** The message is made on the writing thread, in its turn. */
    public void sendLater(Supplier<M> message) {
        if (!writer.isShutdown()) {
            writer.execute(() -> {
                try {
                    send(socket, message.get());
                } catch (IOException gone) {
                    // The reading side notices too.
                }
            });
        }
    }

    /** Runs {@code then} on the writing thread, after all that has been sent. */
    public void whenSent(Runnable then) {
        writer.execute(then);
    }

    /** After all that has been sent. */
    public void close() {
        if (!writer.isShutdown()) {
            writer.execute(this::abort);
            writer.shutdown();
        }
    }

    /** At once. */
    public void abort() {
        try {
            socket.close();
        } catch (IOException e) {
            // Nothing more can be done for it.
        }
    }

    public static void send(SocketChannel socket, Object message) throws IOException {
        byte[] body = Json.toMessage(message);
        ByteBuffer[] frame = {ByteBuffer.allocate(Integer.BYTES).putInt(0, body.length), ByteBuffer.wrap(body)};
        while (frame[1].hasRemaining()) {
            socket.write(frame);
        }
    }

    public static <I> I receive(SocketChannel socket, Class<I> type) throws IOException {
        int length = read(socket, Integer.BYTES).getInt();
        if (length < 0 || length > MAX_MESSAGE_BYTES) {
            throw new ProtocolException("a message of " + length + " bytes");
        }
        return Json.fromMessage(type, read(socket, length));
    }

    private static ByteBuffer read(SocketChannel socket, int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        while (bytes.hasRemaining()) {
            if (socket.read(bytes) < 0) {
                throw new EOFException("the connection has ended");
            }
        }
        return bytes.flip();
    }

    /** Takes what arrives. */
    public interface Listener<I> {
        void onMessage(I message);

        void onClosed();
    }
}
