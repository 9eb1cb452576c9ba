package mpjbuf;

/** What {@code Comm.Pack} fills, to be sent as {@code MPI.PACKED}. */
public class Buffer {
    private final byte[] bytes;

    /** Makes one of so many bytes. */
    public Buffer(int capacity) {
        bytes = new byte[capacity];
    }

    /** The same; nothing is kept before the offset. */
    public Buffer(RawBuffer memory, int offset, int capacity) {
        this(capacity);
    }

    /** Returns the packed data itself. */
    public final byte[] array() {
        return bytes;
    }

    /** Returns its memory, for {@link BufferFactory#destroy}. */
    public RawBuffer getStaticBuffer() {
        return BufferFactory.create(bytes.length);
    }

    /** Does nothing, since the data can be read at any time. */
    public void commit() {}

    /** Does nothing, since each call gives its own position. */
    public void clear() {}

    /** Does nothing. */
    public void free() {}
}
