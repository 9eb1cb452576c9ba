package mpi.internal.connect;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/**
 * What a rank tells the others of itself. A part that does not apply is empty.
 *
 * @param directory where its Unix socket is
 * @param contact the URI of its TCP port
 */
record Card(String host, String directory, String contact) {
    static Card of(Roster roster, int rank) throws IOException {
        byte[] bytes = roster.cardOf(rank);
        if (bytes == null) {
            throw new IOException("rank " + rank + " has not called MPI.Init");
        }
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
        return new Card(in.readUTF(), in.readUTF(), in.readUTF());
    }

    byte[] encode() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeUTF(host);
        out.writeUTF(directory);
        out.writeUTF(contact);

        return bytes.toByteArray();
    }

    boolean sharesMemoryWith(Card other) {
        return !directory.isEmpty() && directory.equals(other.directory) && host.equals(other.host);
    }
}
