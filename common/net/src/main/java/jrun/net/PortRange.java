package jrun.net;

import java.util.BitSet;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The ports on which a listener may bind. */
public final class PortRange {
    /** Whichever port the kernel picks. */
    public static final PortRange ANY = new PortRange(new BitSet());

    private static final String ANY_TEXT = "any";

    private final BitSet ports;

    private PortRange(BitSet ports) {
        this.ports = ports;
    }

    /**
     * Reads {@code any}, or a list such as {@code 5000,6000-6100}; {@code 6000:6100} is a range too.
     *
     * @throws IllegalArgumentException with a message fit for the user
     */
    public static PortRange parse(String text) {
        if (text.strip().equals(ANY_TEXT)) {
            return ANY;
        }
        BitSet ports = new BitSet();
        for (String entry : text.split(",", -1)) {
            int dash = entry.replace(':', '-').indexOf('-');
            int low = port(dash < 0 ? entry : entry.substring(0, dash), text);
            int high = port(entry.substring(dash + 1), text);
            if (low > high) {
                throw malformed(text, low + " is above " + high);
            }
            ports.set(low, high + 1);
        }
        return new PortRange(ports);
    }

    public boolean isAny() {
        return ports.isEmpty();
    }

    /** The numbers to give to {@code bind}, rising; for {@link #ANY}, 0 alone. */
    public int[] ports() {
        return isAny() ? new int[] {0} : ports.stream().toArray();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PortRange range && ports.equals(range.ports);
    }

    @Override
    public int hashCode() {
        return ports.hashCode();
    }

    /** Writes what {@link #parse} reads. */
    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(",").setEmptyValue(ANY_TEXT);
        int low = ports.nextSetBit(0);
        while (low >= 0) {
            int high = ports.nextClearBit(low) - 1;
            text.add(low == high ? Integer.toString(low) : low + "-" + high);
            low = ports.nextSetBit(high + 1);
        }
        return text.toString();
    }

    private static int port(String number, String text) {
        int port = Addresses.parseDecimal(number.strip(), Addresses.MAX_PORT);
        if (port < 1) {
            throw malformed(text, "'" + number + "' is not a port from 1 to " + Addresses.MAX_PORT);
        }
        return port;
    }

    private static IllegalArgumentException malformed(String text, String why) {
        return new IllegalArgumentException("'" + text + "' is not a port range such as 5000-5100: " + why);
    }
}
