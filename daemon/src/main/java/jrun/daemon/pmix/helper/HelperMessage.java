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
        /** The text is what the rank asked for. */
        UNSUPPORTED,
        /** All of the node's ranks have entered it, with this data. The answer has that of all nodes. */
        FENCE,
        /** Either way: asks for a rank's data. */
        FETCH,
        /** Either way. The subject is a PMIx status. */
        ANSWER,
        /** From the daemon. The helper sends it back, after all that it had to say of the rank. */
        EXITED,
        /** From the daemon: tell the node's ranks that this one has died. */
        DEAD
    }

    public HelperMessage(Kind kind, int request, int subject) {
        this(kind, request, subject, new byte[0]);
    }

    static HelperMessage saying(Kind kind, int subject, String text) {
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
