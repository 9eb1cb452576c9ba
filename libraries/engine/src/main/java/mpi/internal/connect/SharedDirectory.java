package mpi.internal.connect;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import jrun.net.Sockets;
import mpi.internal.link.SharedLink;
import org.jspecify.annotations.Nullable;

/**
 * The private directory in /dev/shm through which the ranks of a node meet. Only its owner can enter it, so a caller on
 * one of its sockets needs no handshake. jrun removes it after any ending.
 */
final class SharedDirectory {
    private static final int BACKLOG = 65_535;
    private static final int PAGE_BYTES = 4096;
    private static final int MIN_BULK_BYTES = 64 << 10;
    private static final int MAX_BULK_BYTES = 256 << 10;

    /** What the rings that lead to one rank may take, if all of a large node's ranks talk to it. */
    private static final int BULK_BYTES_PER_RANK = 4 << 20;

    private final String path;
    private final PeerRegistry registry;
    private final int self;
    private final int bulkBytes;
    private boolean warned;

    SharedDirectory(String path, PeerRegistry registry) {
        this.path = path;
        this.registry = registry;
        this.self = registry.self();
        int share = Integer.highestOneBit(BULK_BYTES_PER_RANK / registry.localSize());
        this.bulkBytes = Math.max(MIN_BULK_BYTES, Math.min(MAX_BULK_BYTES, share));
    }

    /** Returns null if the directory is of no use. */
    @Nullable
    ServerSocketChannel listen() throws IOException {
        ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            return server.bind(UnixDomainSocketAddress.of(socket(path, self).getPath()), BACKLOG);
        } catch (IOException e) {
            server.close();
            warn("the other ranks of its host", e, "TCP");
            return null;
        }
    }

    SocketChannel call(int peer) throws IOException {
        return SocketChannel.open(
                UnixDomainSocketAddress.of(socket(directoryOf(peer), peer).getPath()));
    }

    /** The size of what {@link #reserve} makes. */
    int linkBytes() {
        return SharedLink.sizeFor(bulkBytes);
    }

    /**
     * Makes the file for a link that this rank dials, or returns null if there is no room. It is to be mapped only once
     * the peer has agreed, because Java cannot unmap.
     */
    @Nullable
    RandomAccessFile reserve(int peer) {
        RandomAccessFile file = null;
        try {
            file = new RandomAccessFile(rings(path, self, peer), "rw");
            // Writing claims the pages now. In a sparse file, a full /dev/shm would be a crash at some later access.
            byte[] zeros = new byte[16 * PAGE_BYTES];
            for (int written = 0; written < linkBytes(); written += zeros.length) {
                file.write(zeros, 0, Math.min(zeros.length, linkBytes() - written));
            }
            return file;
        } catch (IOException e) {
            release(peer, file);
            warn(registry.nameOf(peer), e, "a socket");
            return null;
        }
    }

    static ByteBuffer map(RandomAccessFile file, int size) throws IOException {
        return file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, size);
    }

    /** Maps what a dialing peer has made. Returns null if it cannot. */
    @Nullable
    ByteBuffer attach(int peer, int size) {
        try {
            File rings = rings(directoryOf(peer), peer, self);
            try (RandomAccessFile file = new RandomAccessFile(rings, "rw")) {
                return map(file, size);
            } finally {
                rings.delete();
            }
        } catch (IOException e) {
            warn(registry.nameOf(peer), e, "a socket");
            return null;
        }
    }

    /** Closes and removes what {@link #reserve} made. The memory lasts as long as it is mapped. */
    void release(int peer, @Nullable RandomAccessFile file) {
        Sockets.closeQuietly(file);
        rings(path, self, peer).delete();
    }

    void close() {
        socket(path, self).delete();
    }

    /** Each job has its own. */
    private String directoryOf(int peer) throws IOException {
        return registry.rankOf(peer) >= 0
                ? path
                : RankContact.of(registry, peer).directory();
    }

    private static File socket(String directory, int of) {
        return new File(directory, "mpi-" + of);
    }

    private static File rings(String directory, int dialer, int acceptor) {
        return new File(directory, "mpi-" + dialer + "-" + acceptor);
    }

    private void warn(String peer, IOException cause, String fallback) {
        if (!warned) {
            warned = true;
            File directory = new File(path);
            System.err.println("mpi: rank " + registry.rank() + " cannot share memory with " + peer + " in " + path
                    + " ("
                    + Sockets.describe(cause) + "; " + (directory.getUsableSpace() >> 10) + " of "
                    + (directory.getTotalSpace() >> 10) + " KiB free), and uses " + fallback + ", which is slower");
        }
    }
}
