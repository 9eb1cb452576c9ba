package mpi.internal.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;

/**
 * What a rank tells the others of itself. A part that does not apply is empty.
 *
 * @param directory where its Unix socket is
 * @param contact the URI of its TCP port
 */
record RankContact(String host, String directory, String contact) {
    static RankContact of(PeerRegistry registry, int rank) throws IOException {
        byte[] bytes = registry.contactOf(rank);
        if (bytes == null) {
            throw new IOException("rank " + rank + " has not called MPI.Init");
        }
        String[] parts = new String(bytes, UTF_8).split("\0", -1);
        return new RankContact(parts[0], parts[1], parts[2]);
    }

    /** Writes {@code rank 3 on n2}. */
    static String describe(PeerRegistry registry, int rank) {
        try {
            return "rank " + rank + " on " + of(registry, rank).host();
        } catch (IOException unknown) {
            return "rank " + rank;
        }
    }

    /** A rank of a job on one host has no TCP port, unless it cannot share memory. */
    static boolean hasPort(PeerRegistry registry, int rank) {
        try {
            return !of(registry, rank).contact().isEmpty();
        } catch (IOException unknown) {
            return false;
        }
    }

    byte[] encode() {
        return String.join("\0", host, directory, contact).getBytes(UTF_8);
    }

    boolean sharesMemoryWith(RankContact other) {
        return !directory.isEmpty() && directory.equals(other.directory) && host.equals(other.host);
    }
}
