package jrun.examples;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.Closeable;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The socket plumbing of {@link Ring}: a port that lets in one caller. Its address is "password port ip ip ...".
 *
 * <p>Some of a host's IP addresses lead nowhere from another host, or to a different machine (every docker0 has the
 * same one). So a caller tries them all at once, and the port echoes the password to the first that knows it.
 */
final class TokenPort implements Closeable {
    private static final int TIMEOUT_MS = 20_000;

    private final String password = UUID.randomUUID().toString();
    private final ServerSocket server;
    private final CompletableFuture<Socket> caller = new CompletableFuture<>();

    TokenPort(boolean loopbackOnly) throws IOException {
        server = loopbackOnly ? new ServerSocket(0, 0, InetAddress.getLoopbackAddress()) : onAnOpenPort();
        inBackground(this::listen);
    }

    /** A firewall may leave open only the ports of {@code --oob-ports}, which jrun lists as in "5000-5100,6000". */
    private static ServerSocket onAnOpenPort() throws IOException {
        for (String range : System.getenv().getOrDefault("JRUN_PORTS", "0").split(",", -1)) {
            String[] ends = range.split("-", -1);
            for (int port = Integer.parseInt(ends[0]); port <= Integer.parseInt(ends[ends.length - 1]); port++) {
                try {
                    return new ServerSocket(port);
                } catch (BindException taken) {
                    // On to the next.
                }
            }
        }
        return new ServerSocket(0);
    }

    String address() throws IOException {
        List<String> words = new ArrayList<>(List.of(password, Integer.toString(server.getLocalPort())));
        if (server.getInetAddress().isLoopbackAddress()) {
            words.add(server.getInetAddress().getHostAddress());
        } else {
            for (NetworkInterface network : Collections.list(NetworkInterface.getNetworkInterfaces())) {
                for (InetAddress ip : Collections.list(network.getInetAddresses())) {
                    if (network.isUp() && !ip.isLoopbackAddress() && !ip.isLinkLocalAddress()) {
                        // An IPv6 scope, as in "%eth0", means nothing on another host.
                        words.add(InetAddress.getByAddress(ip.getAddress()).getHostAddress());
                    }
                }
            }
        }
        return String.join(" ", words);
    }

    Socket accept() {
        return caller.join();
    }

    static Socket connect(String address) throws IOException {
        List<String> words = List.of(address.split(" "));
        byte[] password = words.get(0).getBytes(US_ASCII);
        CompletableFuture<Socket> winner = new CompletableFuture<>();
        for (String ip : words.subList(2, words.size())) {
            inBackground(() -> {
                Socket socket = new Socket();
                socket.connect(new InetSocketAddress(ip, Integer.parseInt(words.get(1))), TIMEOUT_MS);
                socket.getOutputStream().write(password);
                if (!hears(socket, password) || !winner.complete(socket)) {
                    socket.close();
                }
            });
        }
        try {
            return winner.get(TIMEOUT_MS, TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException | InterruptedException e) {
            throw new IOException("no answer on port " + words.get(1) + " of " + words.subList(2, words.size()), e);
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
    }

    private void listen() throws IOException {
        byte[] expected = password.getBytes(US_ASCII);
        AtomicBoolean taken = new AtomicBoolean();
        while (true) {
            Socket socket = server.accept();
            inBackground(() -> {
                if (hears(socket, expected) && !taken.getAndSet(true)) {
                    socket.getOutputStream().write(expected);
                    caller.complete(socket);
                } else {
                    socket.close();
                }
            });
        }
    }

    private static boolean hears(Socket socket, byte[] password) throws IOException {
        return Arrays.equals(socket.getInputStream().readNBytes(password.length), password);
    }

    private interface Attempt {
        void run() throws IOException;
    }

    private static void inBackground(Attempt attempt) {
        Thread thread = new Thread(() -> {
            try {
                attempt.run();
            } catch (IOException e) {
                // Most attempts lose; connect reports it if all do.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }
}
