package mpi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jrun.net.Sockets;

/** A network on loopback that can go wrong: a relay stands before each rank's port. */
final class Relays implements AutoCloseable {
    enum Condition {
        WELL,
        /** Old connections lose everything, and new ones are reset. */
        DOWN,
        /** A connection loses everything from its first long read on. */
        LOSING_LARGE_PACKETS
    }

    private static final int LARGE_BYTES = 4000;

    private final Set<ServerSocket> servers = ConcurrentHashMap.newKeySet();
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final AtomicInteger resets = new AtomicInteger();
    private final AtomicInteger turnedAway = new AtomicInteger();
    private final AtomicLong lostBytes = new AtomicLong();
    private final IntSupplier bytesUntilReset;
    private volatile Condition condition = Condition.WELL;

    Relays() {
        bytesUntilReset = () -> Integer.MAX_VALUE;
    }

    /** Resets each connection at some byte of either direction, from the handshake's first to two million. */
    Relays(long seed) {
        Random random = new Random(seed);
        bytesUntilReset = () -> random.nextInt(1 << (6 + random.nextInt(16)));
    }

    void become(Condition next) {
        condition = next;
    }

    int resets() {
        return resets.get();
    }

    int turnedAway() {
        return turnedAway.get();
    }

    long lostBytes() {
        return lostBytes.get();
    }

    /** Returns the contact with a new relay's port in place of the rank's. */
    byte[] standBefore(byte[] contact) {
        Matcher port = Pattern.compile("(?<=127.0.0.1:)\\d+").matcher(new String(contact, ISO_8859_1));
        int target = Integer.parseInt(port.results().findFirst().orElseThrow().group());
        try {
            ServerSocket server = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
            servers.add(server);
            start(() -> serve(server, target));
            return port.replaceFirst("" + server.getLocalPort()).getBytes(ISO_8859_1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        servers.forEach(Sockets::closeQuietly);
        sockets.forEach(Sockets::closeQuietly);
    }

    private void serve(ServerSocket server, int target) {
        while (!server.isClosed()) {
            Socket caller = null;
            try {
                caller = prepare(server.accept());
                if (condition == Condition.DOWN) {
                    turnedAway.incrementAndGet();
                    caller.close();
                } else {
                    join(caller, prepare(new Socket(InetAddress.getLoopbackAddress(), target)));
                }
            } catch (IOException gone) {
                Sockets.closeQuietly(caller);
            }
        }
    }

    private Socket prepare(Socket socket) throws IOException {
        sockets.add(socket);
        socket.setTcpNoDelay(true);
        socket.setSoLinger(true, 0);
        return socket;
    }

    private void join(Socket caller, Socket rank) {
        start(() -> relay(caller, rank));
        start(() -> relay(rank, caller));
    }

    private void relay(Socket from, Socket to) {
        byte[] bytes = new byte[1 << 16];
        boolean losing = false;
        try (from;
                to) {
            for (int left = bytesUntilReset.getAsInt(); left > 0; ) {
                int count = from.getInputStream().read(bytes, 0, Math.min(left, bytes.length));
                if (count < 0) {
                    return;
                }
                losing |= condition == Condition.DOWN
                        || (condition == Condition.LOSING_LARGE_PACKETS && count > LARGE_BYTES);
                if (losing) {
                    lostBytes.addAndGet(count);
                } else {
                    to.getOutputStream().write(bytes, 0, count);
                    left -= count;
                }
            }
            resets.incrementAndGet();
        } catch (IOException reset) {
            // Closing has passed it on.
        }
    }

    private static void start(Runnable task) {
        Thread thread = new Thread(task, "relay");
        thread.setDaemon(true);
        thread.start();
    }
}
