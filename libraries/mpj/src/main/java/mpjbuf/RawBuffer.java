package mpjbuf;

/** The memory of a {@link Buffer}. */
public interface RawBuffer {
    /** Returns its size in bytes. */
    int capacity();
}
