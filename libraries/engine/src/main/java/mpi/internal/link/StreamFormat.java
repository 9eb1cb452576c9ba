package mpi.internal.link;

/** How frames lie in a socket. Headers and payloads are padded to 8 bytes, so that elements can be copied in bulk. */
final class StreamFormat {
    static final int MAX_PAYLOAD = 128 << 10;
    static final int HEADER_BYTES = Header.BYTES + Integer.BYTES;

    /** In the header's padding, a {@link TcpLink} puts the low bits of the count of bytes that it has received. */
    static final int ACKNOWLEDGEMENT_AT = Header.BYTES;

    private StreamFormat() {}

    static int sizeOf(Header frame) {
        return HEADER_BYTES + ((frame.length + Long.BYTES - 1) & -Long.BYTES);
    }
}
