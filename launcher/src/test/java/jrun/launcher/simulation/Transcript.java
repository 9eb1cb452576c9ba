package jrun.launcher.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/** What a rank has written to one stream and the terminal has yet to get. */
final class Transcript {
    private final String name;
    private final Deque<ByteBuffer> writes = new ArrayDeque<>();

    Transcript(String name) {
        this.name = name;
    }

    void onWritten(byte[] data) {
        writes.add(ByteBuffer.wrap(data));
    }

    /** A piece must be the next bytes, and end with a line unless the rank itself left that line unfinished. */
    void onShown(byte[] piece) {
        boolean unfinished = false;
        for (int at = 0; at < piece.length; ) {
            ByteBuffer next = writes.peek();
            if (next == null) {
                throw new AssertionError(name + " showed more than was written");
            }
            int count = Math.min(next.remaining(), piece.length - at);
            if (!Arrays.equals(piece, at, at + count, next.array(), next.position(), next.position() + count)) {
                throw new AssertionError(name + " showed other bytes than were written");
            }
            at += count;
            unfinished = next.get(next.limit() - 1) != '\n';
            if (!next.position(next.position() + count).hasRemaining()) {
                writes.remove();
            }
        }
        if (!unfinished && piece[piece.length - 1] != '\n') {
            throw new AssertionError(name + " had a line cut in two");
        }
    }

    void checkAllShown() {
        assertThat(writes).as("what is missing from %s", name).isEmpty();
    }
}
