package jrun.net;

import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.BindException;
import java.net.ConnectException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.NoRouteToHostException;
import java.net.ProtocolFamily;
import java.net.SocketException;
import java.net.StandardProtocolFamily;
import java.nio.channels.DatagramChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.util.OptionalInt;
import java.util.SplittableRandom;
import java.util.StringTokenizer;
import jrun.net.Attempt.Outcome;
import org.jspecify.annotations.Nullable;

/** The socket calls that every transport needs, and plain words for their failures. */
public final class Sockets {
    /** As long a queue as the kernel allows, for all the peers that call at once. */
    private static final int BACKLOG = 65_535;

    private Sockets() {}

    /**
     * Listens on a free port of the range: on every address of both families, or on 127.0.0.1.
     *
     * @throws IOException with a message fit for the user
     */
    public static ServerSocketChannel listen(PortRange range, boolean loopbackOnly) throws IOException {
        int[] ports = range.ports();
        // Processes that share a range start at different places in it.
        int first = new SplittableRandom(System.nanoTime()).nextInt(ports.length);
        String refusal = "";
        for (int i = 0; i < ports.length; i++) {
            try {
                return bind(ports[(first + i) % ports.length], loopbackOnly);
            } catch (BindException taken) {
                refusal = describe(taken);
            } catch (IOException e) {
                throw new IOException("cannot listen: " + describe(e), e);
            }
        }
        throw new IOException("no port is free" + (range.isAny() ? "" : " in " + range) + " (" + refusal + ")");
    }

    /** Opens a socket that can dial the target. */
    public static SocketChannel openFor(InetSocketAddress target) throws IOException {
        try {
            return SocketChannel.open(family(target));
        } catch (UnsupportedOperationException e) {
            throw new NoRouteToHostException("this host has no IPv6");
        }
    }

    /** Asks the routing table which local address would dial the target; empty if none. It sends nothing. */
    public static String sourceFor(InetSocketAddress target) {
        try (DatagramChannel channel = DatagramChannel.open(family(target))) {
            InetSocketAddress local =
                    (InetSocketAddress) channel.connect(target).getLocalAddress();
            return Addresses.format(local.getAddress());
        } catch (IOException | UnsupportedOperationException noRoute) {
            return "";
        }
    }

    /** Such as {@code the MTU of eth0 is 1500}, for the interface that has this address; empty if none has. */
    public static String describeMtu(InetAddress local) {
        try {
            NetworkInterface device = NetworkInterface.getByInetAddress(local);
            return device == null ? "" : "the MTU of " + device.getName() + " is " + device.getMTU();
        } catch (SocketException vanished) {
            return "";
        }
    }

    /** Says what a failure to connect means. The JDK gives the error number only as a class and a text. */
    public static Outcome outcomeOf(Throwable failure) {
        Throwable root = root(failure);
        String text = String.valueOf(root.getMessage());
        if (root instanceof ConnectException) {
            return text.contains("timed out") ? Outcome.TIMED_OUT : Outcome.REFUSED;
        }
        if (text.contains("Connection reset") || text.contains("Broken pipe")) {
            return Outcome.CLOSED;
        }
        boolean noRoute = root instanceof NoRouteToHostException
                || root instanceof BindException // no source address, as when IPv6 is switched off
                || text.contains("unreachable")
                || text.contains("Invalid argument") // a blackhole route
                || text.contains("Permission denied"); // a prohibit route
        return noRoute ? Outcome.NO_ROUTE : Outcome.ERROR;
    }

    /** Puts a failure in one line; if a resource ran out, the line names it and what to change. */
    public static String describe(Throwable failure) {
        Throwable root = root(failure);
        String text = root.getMessage() == null ? root.getClass().getSimpleName() : root.getMessage();
        if (text.contains("Too many open files in system")) {
            return "the host is out of file descriptors; raise the sysctl fs.file-max";
        }
        if (text.contains("Too many open files")) {
            OptionalInt limit = descriptorLimit();
            return "out of file descriptors" + (limit.isPresent() ? " (the limit is " + limit.getAsInt() + ")" : "")
                    + "; raise `ulimit -n`";
        }
        return root instanceof OutOfMemoryError ? "out of memory (" + text + ")" : text;
    }

    /** This process's {@code ulimit -n}. Ask once early: reading it takes a descriptor, and the answer is kept. */
    public static OptionalInt descriptorLimit() {
        return DescriptorLimit.VALUE;
    }

    /** For where a failure to close changes nothing. */
    public static void closeQuietly(@Nullable Closeable resource) {
        try {
            if (resource != null) {
                resource.close();
            }
        } catch (IOException e) {
            // The descriptor is released all the same.
        }
    }

    private static ServerSocketChannel bind(int port, boolean loopbackOnly) throws IOException {
        ServerSocketChannel channel =
                loopbackOnly ? ServerSocketChannel.open(StandardProtocolFamily.INET) : ServerSocketChannel.open();
        try {
            return channel.bind(
                    loopbackOnly
                            ? new InetSocketAddress(Addresses.of(new byte[] {127, 0, 0, 1}), port)
                            : new InetSocketAddress(port),
                    BACKLOG);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    private static ProtocolFamily family(InetSocketAddress target) {
        return target.getAddress() instanceof Inet4Address ? StandardProtocolFamily.INET : StandardProtocolFamily.INET6;
    }

    private static Throwable root(Throwable failure) {
        Throwable cause = failure.getCause();
        return cause == null ? failure : root(cause);
    }

    private static final class DescriptorLimit {
        private static final String ROW = "Max open files";

        static final OptionalInt VALUE = read();

        private static OptionalInt read() {
            try (InputStream in = new FileInputStream("/proc/self/limits")) {
                String table = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
                String soft = new StringTokenizer(table.substring(table.indexOf(ROW) + ROW.length())).nextToken();
                int limit = Addresses.parseDecimal(soft, Integer.MAX_VALUE);
                return limit < 0 ? OptionalInt.empty() : OptionalInt.of(limit);
            } catch (IOException unknown) {
                return OptionalInt.empty();
            }
        }
    }
}
