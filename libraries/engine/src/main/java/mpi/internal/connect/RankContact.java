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
    static RankContact of(PeerRegistry registry, int process) throws IOException {
        byte[] bytes = registry.contactOf(process);
        if (bytes == null) {
            throw new IOException(registry.nameOf(process) + " has not called MPI.Init, or has left");
        }
        String[] parts = new String(bytes, UTF_8).split("\0", -1);
        return new RankContact(parts[0], parts[1], parts[2]);
    }

    /** Writes {@code rank 3 on n2}. */
    static String describe(PeerRegistry registry, int process) {
        try {
            return registry.nameOf(process) + " on " + of(registry, process).host();
        } catch (IOException unknown) {
            return registry.nameOf(process);
        }
    }

    /** A rank of a job on one host has no TCP port, unless it cannot share memory. */
    static boolean hasPort(PeerRegistry registry, int process) {
        try {
            return !of(registry, process).contact().isEmpty();
        } catch (IOException unknown) {
            return false;
        }
    }

    byte[] encode() {
        return String.join("\0", host, directory, contact).getBytes(UTF_8);
    }

    boolean sharesMemoryWith(RankContact other) {
        return !directory.isEmpty() && !other.directory.isEmpty() && host.equals(other.host);
    }
}
