package jrun.daemon.pmix.helper;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.List;
import jrun.os.OsText;

/**
 * What daemon and helper say to each other after the {@link Setup}. It is not JSON, because ranks wait for the helper
 * to load its classes.
 *
 * @param request pairs an {@link Kind#ANSWER} with its question
 * @param subject a rank, unless the kind says otherwise
 */
@SuppressWarnings("ArrayRecordComponent") // Payloads are handed over, never shared or compared.
public record HelperMessage(Kind kind, int request, int subject, byte[] data) {
    /** Twice what a fence can gather. */
    static final int MAX_DATA_BYTES = 64 << 20;

    private static final List<Kind> KINDS = List.of(Kind.values());

    /** From the helper, unless it says otherwise. */
    public enum Kind {
        /** The subject is libpmix's port. */
        READY,
        /** The text says why, as the end of a sentence about the server. */
        FAILED,
        /** The rank waits for the answer. */
        FINALIZED,
        /** In place of a request, the status that the rank gave. */
        ABORTED,
        /** The rank's library has this text for its stdout. */
        STDOUT,
        /** The same for stderr. */
        STDERR,
        /** The data is a {@link Collective}. The answer has the data of all nodes, and the number of the group. */
        FENCE,
        /** Either way: asks for a rank's data. From the helper, the text is the rank's namespace. */
        FETCH,
        /** A name, its value's type and bytes, and whether it is for the job only, and for one look-up only. */
        PUBLISH,
        /** A name, and how many seconds to wait for it. The answer has its owner, the name, the type and the bytes. */
        LOOKUP,
        /** The text is a name, or empty for all of the rank's. */
        UNPUBLISH,
        /** For each program, its command, count, directory, variables and info keys. The answer is a namespace. */
        SPAWN,
        /** From the daemon: the data is the {@link StructLayout} of another job, which the ranks are about to meet. */
        INTRODUCE,
        /** From the daemon: the text is the namespace of such a job, which has ended. */
        FORGET,
        /** Either way. The subject is a PMIx status. */
        ANSWER,
        /** From the daemon. The helper sends it back, after all that it had to say of the rank. */
        EXITED,
        /** From the daemon: tell the node's ranks that this one has died. The text is its namespace. */
        DEAD
    }

    public HelperMessage(Kind kind, int request, int subject) {
        this(kind, request, subject, new byte[0]);
    }

    public static HelperMessage saying(Kind kind, int subject, String text) {
        return new HelperMessage(kind, 0, subject, OsText.encode(text));
    }

    public String text() {
        return OsText.decode(data);
    }

    public void write(DataOutput out) throws IOException {
        out.writeByte(KINDS.indexOf(kind));
        out.writeInt(request);
        out.writeInt(subject);
        out.writeInt(data.length);
        out.write(data);
    }

    public static HelperMessage read(DataInput in) throws IOException {
        int kind = in.readUnsignedByte();
        int request = in.readInt();
        int subject = in.readInt();
        int length = in.readInt();
        if (kind >= KINDS.size() || length < 0 || length > MAX_DATA_BYTES) {
            throw new ProtocolException("a message of kind " + kind + " and " + length + " bytes");
        }
        byte[] data = new byte[length];
        in.readFully(data);
        return new HelperMessage(KINDS.get(kind), request, subject, data);
    }
}
