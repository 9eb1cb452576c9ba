package jrun.os.hardware;

import java.util.BitSet;
import java.util.StringJoiner;

/** Sets of CPUs or ranks, as the kernel and {@code taskset} write them: {@code 0-3,8}. */
public final class Ranges {
    private static final int MAX_DIGITS = 7;

    private Ranges() {}

    /** Throws {@link IllegalArgumentException}, with a message fit for the user, if the text is no such list. */
    public static BitSet parse(String text) {
        BitSet numbers = new BitSet();
        for (String item : text.split(",", -1)) {
            int dash = item.indexOf('-');
            int low = number(dash < 0 ? item : item.substring(0, dash));
            int high = number(item.substring(dash + 1));
            if (low < 0 || high < low) {
                throw new IllegalArgumentException("expected numbers and rising ranges, such as 0-3,8");
            }
            numbers.set(low, high + 1);
        }
        return numbers;
    }

    public static String format(BitSet numbers) {
        StringJoiner text = new StringJoiner(",");
        int low = numbers.nextSetBit(0);
        while (low >= 0) {
            int high = numbers.nextClearBit(low) - 1;
            text.add(low == high ? Integer.toString(low) : low + "-" + high);
            low = numbers.nextSetBit(high + 1);
        }
        return text.toString();
    }

    private static int number(String padded) {
        String digits = padded.strip();
        for (int i = 0; i < digits.length(); i++) {
            if (digits.charAt(i) < '0' || digits.charAt(i) > '9') {
                return -1;
            }
        }
        return digits.isEmpty() || digits.length() > MAX_DIGITS ? -1 : Integer.parseInt(digits);
    }
}
