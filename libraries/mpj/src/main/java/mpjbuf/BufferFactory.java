package mpjbuf;

/** Makes the memory of a {@link Buffer}. */
public final class BufferFactory {
    private BufferFactory() {}

    /** Returns so many bytes. */
    public static RawBuffer create(int size) {
        return () -> size;
    }

    /** Does nothing, since the collector frees the memory. */
    public static void destroy(RawBuffer buffer) {}
}
