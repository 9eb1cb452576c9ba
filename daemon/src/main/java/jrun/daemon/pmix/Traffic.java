package jrun.daemon.pmix;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.OptionalInt;

/** The little that the daemon reads of libpmix's traffic. */
final class Traffic {
    /** Far more than a client's greeting. */
    static final int MAX_GREETING_BYTES = 4096;

    private Traffic() {}

    /** A greeting names the client by its namespace, a NUL and its rank. Empty if {@code bytes} do not, or not yet. */
    static OptionalInt rankIn(byte[] bytes, String namespace) {
        int at = new String(bytes, StandardCharsets.ISO_8859_1).indexOf(namespace + '\0');
        int rankAt = at + namespace.length() + 1;
        return at < 0 || rankAt + Integer.BYTES > bytes.length
                ? OptionalInt.empty()
                : OptionalInt.of(ByteBuffer.wrap(bytes).getInt(rankAt));
    }

    /** The server's answer starts with a status, which is 0 or negative. */
    static boolean isRefusal(byte[] answer) {
        return answer[0] != 0;
    }

    /**
     * Whether these bytes from a client look like the start of a fence: a header, a count of one, and the command. It
     * is a guess at a private format, so nothing but the wording of a notice may depend on it.
     */
    static boolean startsFence(byte[] request) {
        int header = 16;
        return request.length > header + 1 && request[header] == 2 && request[header + 1] == 3;
    }
}
