package jrun.daemon.job;

import java.util.Arrays;

/** Holds back the unfinished last line of one stream. */
final class LineBuffer {
    static final int MAX_PARTIAL_BYTES = 1 << 20;

    private static final byte[] NOTHING = {};

    private byte[] partial = NOTHING;
    private int length;

    boolean isEmpty() {
        return length == 0;
    }

    /** Returns what may go out now: the lines that {@code data} completes, or a partial one that has grown too long. */
    byte[] add(byte[] data) {
        int whole = data.length;
        while (whole > 0 && data[whole - 1] != '\n') {
            whole--;
        }
        if (whole == 0) {
            append(data);
            return length >= MAX_PARTIAL_BYTES ? flush() : NOTHING;
        }
        if (whole == data.length && length == 0) {
            return data;
        }
        byte[] lines = Arrays.copyOf(partial, length + whole);
        System.arraycopy(data, 0, lines, length, whole);
        partial = Arrays.copyOfRange(data, whole, data.length);
        length = partial.length;
        return lines;
    }

    byte[] flush() {
        byte[] all = Arrays.copyOf(partial, length);
        partial = NOTHING;
        length = 0;
        return all;
    }

    private void append(byte[] data) {
        if (length + data.length > partial.length) {
            partial = Arrays.copyOf(partial, Math.max(length + data.length, Math.min(2 * length, MAX_PARTIAL_BYTES)));
        }
        System.arraycopy(data, 0, partial, length, data.length);
        length += data.length;
    }
}
