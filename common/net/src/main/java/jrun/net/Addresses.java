package jrun.net;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads and writes numeric addresses. The JDK's own parser asks DNS about whatever it does not understand. */
public final class Addresses {
    static final int MAX_PORT = 65_535;

    private static final int V4_BYTES = 4;
    private static final int V6_GROUPS = 8;

    private Addresses() {}

    /** Reads a dotted quad, or an IPv6 address with or without brackets. Anything else, a name too, is empty. */
    public static Optional<InetAddress> parseLiteral(String text) {
        byte[] bytes;
        if (text.startsWith("[") && text.endsWith("]")) {
            bytes = parseV6(text.substring(1, text.length() - 1));
        } else {
            bytes = text.indexOf(':') >= 0 ? parseV6(text) : parseV4(text);
        }
        return bytes == null ? Optional.empty() : Optional.of(of(bytes));
    }

    /** Reads {@code 10.0.0.4:5000} or {@code [fd00::4]:5000}. */
    public static Optional<InetSocketAddress> parseWithPort(String text) {
        int colon = text.lastIndexOf(':');
        String host = text.substring(0, Math.max(colon, 0));
        int port = parseDecimal(text.substring(colon + 1), MAX_PORT);
        Optional<InetAddress> address = parseLiteral(host);
        boolean ambiguous = host.indexOf(':') >= 0 && !host.startsWith("[");
        return address.isEmpty() || port < 1 || ambiguous
                ? Optional.empty()
                : Optional.of(new InetSocketAddress(address.get(), port));
    }

    /** Writes {@code 10.0.0.4}, or {@code fd00::4} in the short form of RFC 5952. */
    public static String format(InetAddress address) {
        String full = address.getHostAddress().split("%", -1)[0];
        // The first of the longest runs of zeros is left out, unless it is a single one.
        for (int zeros = V6_GROUPS; zeros > 1; zeros--) {
            int at = (":" + full + ":").indexOf(":" + "0:".repeat(zeros));
            if (at >= 0) {
                return full.substring(0, Math.max(0, at - 1)) + "::"
                        + full.substring(Math.min(full.length(), at + 2 * zeros));
            }
        }
        return full;
    }

    /** Writes {@code 10.0.0.4:5000} or {@code [fd00::4]:5000}. */
    public static String format(InetSocketAddress address) {
        String host = format(address.getAddress());
        return (host.indexOf(':') >= 0 ? "[" + host + "]" : host) + ":" + address.getPort();
    }

    static InetAddress of(byte[] bytes) {
        try {
            return InetAddress.getByAddress(bytes);
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException("no address has " + bytes.length + " bytes", e);
        }
    }

    /** Reads ASCII digits alone; returns -1 for anything else, or for a number over {@code max}. */
    public static int parseDecimal(String text, int max) {
        long value = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            value = value * 10 + (c - '0');
            if (c < '0' || c > '9' || value > max) {
                return -1;
            }
        }
        return text.isEmpty() ? -1 : (int) value;
    }

    private static byte @Nullable [] parseV4(String text) {
        String[] parts = text.split("\\.", -1);
        if (parts.length != V4_BYTES) {
            return null;
        }
        byte[] bytes = new byte[V4_BYTES];
        for (int i = 0; i < V4_BYTES; i++) {
            int value = parseDecimal(parts[i], 255);
            // Programs disagree on whether a leading zero means octal.
            if (value < 0 || (parts[i].length() > 1 && parts[i].charAt(0) == '0')) {
                return null;
            }
            bytes[i] = (byte) value;
        }
        return bytes;
    }

    /** The JDK never looks up what is in brackets and has a colon. It would take a zone and padded numbers, though. */
    private static byte @Nullable [] parseV6(String text) {
        String[] groups = text.split(":", -1);
        for (String group : groups) {
            if (group.contains("%") || (group.length() > 4 && parseV4(group) == null)) {
                return null;
            }
        }
        try {
            return groups.length > 1 ? InetAddress.getByName("[" + text + "]").getAddress() : null;
        } catch (UnknownHostException malformed) {
            return null;
        }
    }
}
