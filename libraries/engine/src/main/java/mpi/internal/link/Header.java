package mpi.internal.link;

import java.nio.ByteBuffer;

/**
 * What a frame says besides its payload. One is reused for frame after frame, so that none is allocated.
 *
 * <pre>
 *  0  kind (8 bits) and payload length (24)     12  number
 *  4  context                                   20  tag          24  source
 * </pre>
 */
public final class Header {
    static final int BYTES = 28;

    private static final int LENGTH_BITS = 24;

    public int kind;
    public int length;
    public long context;
    public long number;
    public int tag;
    public int source;

    void write(ByteBuffer to, int at) {
        to.putInt(at, kind << LENGTH_BITS | length);
        to.putLong(at + 4, context);
        to.putLong(at + 12, number);
        to.putInt(at + 20, tag);
        to.putInt(at + 24, source);
    }

    void read(ByteBuffer from, int at) {
        int word = from.getInt(at);
        kind = word >>> LENGTH_BITS;
        length = word & ((1 << LENGTH_BITS) - 1);
        context = from.getLong(at + 4);
        number = from.getLong(at + 12);
        tag = from.getInt(at + 20);
        source = from.getInt(at + 24);
    }
}
