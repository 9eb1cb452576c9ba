package jrun.net;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads and writes numeric addresses. The JDK's own parser asks DNS about whatever it does not understand. */
public final class Addresses {
    static final int MAX_PORT = 65_535;

    private static final int V4_BYTES = 4;
    private static final int V6_BYTES = 16;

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
        byte[] bytes = address.getAddress();
        return bytes.length == V4_BYTES ? address.getHostAddress() : formatV6(bytes);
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
    static int parseDecimal(String text, int max) {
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

    private static byte @Nullable [] parseV6(String text) {
        int gap = text.indexOf("::");
        if (gap < 0) {
            byte[] all = parseGroups(text, true);
            return all != null && all.length == V6_BYTES ? all : null;
        }
        byte[] before = parseGroups(text.substring(0, gap), false);
        byte[] after = parseGroups(text.substring(gap + 2), true);
        if (before == null || after == null || before.length + after.length >= V6_BYTES) {
            return null;
        }
        return ByteBuffer.allocate(V6_BYTES)
                .put(before)
                .put(V6_BYTES - after.length, after)
                .array();
    }

    private static byte @Nullable [] parseGroups(String text, boolean mayEndInQuad) {
        String[] groups = text.isEmpty() ? new String[0] : text.split(":", -1);
        byte[] quad = mayEndInQuad && groups.length > 0 ? parseV4(groups[groups.length - 1]) : null;
        int hexGroups = quad == null ? groups.length : groups.length - 1;
        ByteBuffer bytes = ByteBuffer.allocate(2 * hexGroups + (quad == null ? 0 : V4_BYTES));
        for (int i = 0; i < hexGroups; i++) {
            if (!isHexGroup(groups[i])) {
                return null;
            }
            bytes.putShort((short) HexFormat.fromHexDigits(groups[i]));
        }
        return (quad == null ? bytes : bytes.put(quad)).array();
    }

    private static boolean isHexGroup(String group) {
        for (int i = 0; i < group.length(); i++) {
            if (!HexFormat.isHexDigit(group.charAt(i))) {
                return false;
            }
        }
        return !group.isEmpty() && group.length() <= 4;
    }

    private static String formatV6(byte[] bytes) {
        char[] groups = new char[V6_BYTES / 2];
        ByteBuffer.wrap(bytes).asCharBuffer().get(groups);
        int gapEnd = 0;
        int gapLength = 0;
        int zeros = 0;
        for (int i = 0; i < groups.length; i++) {
            zeros = groups[i] == 0 ? zeros + 1 : 0;
            if (zeros > gapLength) {
                gapLength = zeros;
                gapEnd = i + 1;
            }
        }
        return gapLength < 2
                ? join(groups, 0, groups.length)
                : join(groups, 0, gapEnd - gapLength) + "::" + join(groups, gapEnd, groups.length);
    }

    private static String join(char[] groups, int from, int to) {
        StringBuilder text = new StringBuilder();
        for (int i = from; i < to; i++) {
            text.append(i > from ? ":" : "").append(Integer.toHexString(groups[i]));
        }
        return text.toString();
    }
}
