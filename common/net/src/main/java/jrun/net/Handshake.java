package jrun.net;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.security.MessageDigest;
import java.util.Arrays;
import jrun.net.Attempt.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * One side of the exchange in which two peers prove their names and their knowledge of a {@link Secret}.
 *
 * <pre>
 * dialer   Hello      "JRUN" version:4 nonce:16 name:4 wanted:4
 * listener Challenge  "JRUN" version:4 nonce:16 name:4 mac('L'):32
 * dialer   Proof      mac('D'):32
 * listener Welcome    'W'
 * </pre>
 *
 * <p>A mac covers its role's letter and all that precedes the first mac: the nonces defeat replay and the letter
 * reflection. The Welcome tells the dialer that it was not dropped at the last moment.
 *
 * <p>A probe's Proof is mac('P') and padding, and is answered with a Welcome and padding. That is more than a jumbo
 * frame each way, and so finds a path that loses large packets.
 */
public abstract sealed class Handshake {
    /** Raise it with any change to what peers send each other, at any layer. */
    public static final int VERSION = 2;

    /** The detail of a peer that is some other program. */
    public static final String NOT_JRUN = "not jrun";

    private static final byte[] MAGIC = {'J', 'R', 'U', 'N'};
    private static final int PREAMBLE_BYTES = MAGIC.length + Integer.BYTES;
    private static final int NONCE_BYTES = 16;
    private static final int NAME_AT = PREAMBLE_BYTES + NONCE_BYTES;
    private static final int GREETING_BYTES = NAME_AT + Integer.BYTES;
    private static final int MAC_BYTES = 32;
    private static final int LONGEST_MESSAGE_BYTES = 128;
    private static final int PADDING_BYTES = 12 << 10;
    private static final byte WELCOME = 'W';

    final Secret secret;

    private ByteBuffer message;
    private boolean greeted;
    private boolean over;

    private Handshake(Secret secret, int firstMessageBytes) {
        this.secret = secret;
        this.message = ByteBuffer.allocate(firstMessageBytes);
    }

    /** What the caller is to do next. */
    public sealed interface Step {}

    /** Listener: send the challenge, and read on. */
    public record Challenge(ByteBuffer reply) implements Step {}

    /** Dialer: the peer is the one wanted. If this connection is to be the link, send the proof and read on. */
    public record Verified(ByteBuffer proof) implements Step {}

    /** Send the reply, which may be empty. All that follows belongs to the link. */
    public record Established(int peer, ByteBuffer reply) implements Step {}

    /** Send the reply, which may be empty, and close. */
    public record Rejected(Outcome outcome, String detail, ByteBuffer reply) implements Step {}

    /** Takes bytes up to the end of the awaited message, and no further. Returns null if it needs more. */
    public final @Nullable Step read(ByteBuffer in) {
        if (over) {
            throw new IllegalStateException("the handshake is over");
        }
        while (in.hasRemaining() && message.hasRemaining()) {
            message.put(in.get());
        }
        Step step = greeted ? null : checkPreamble();
        if (step == null && !message.hasRemaining()) {
            step = greeted ? onConfirmation(message.array()) : onGreeting(message.array());
            greeted = true;
            message = ByteBuffer.allocate(nextMessageBytes());
        }
        over = step instanceof Established || step instanceof Rejected;
        return step;
    }

    /** As {@link #read(ByteBuffer)}, from a channel that does not block. */
    public final @Nullable Step read(ReadableByteChannel channel) throws IOException {
        // The two sides take turns, so this never reads what follows the handshake.
        ByteBuffer bytes = ByteBuffer.allocate(LONGEST_MESSAGE_BYTES);
        if (channel.read(bytes) < 0) {
            throw new EOFException();
        }
        return read(bytes.flip());
    }

    /** Takes the peer's first message, a Hello or a Challenge. */
    abstract Step onGreeting(byte[] greeting);

    /** Takes the peer's second message, a Proof or a Welcome. Returns null if padding is to follow. */
    abstract @Nullable Step onConfirmation(byte[] confirmation);

    abstract int nextMessageBytes();

    /** Judges as early as it can, since the messages of another program or of another version may have any length. */
    private @Nullable Rejected checkPreamble() {
        int seen = Math.min(message.position(), MAGIC.length);
        if (!Arrays.equals(message.array(), 0, seen, MAGIC, 0, seen)) {
            return wrongPeer(NOT_JRUN);
        }
        int version = message.getInt(MAGIC.length);
        if (message.position() < PREAMBLE_BYTES || version == VERSION) {
            return null;
        }
        return new Rejected(
                Outcome.VERSION_MISMATCH,
                "the peer speaks protocol version " + version + " and this jrun version " + VERSION,
                this instanceof Listener ? preamble(PREAMBLE_BYTES).flip() : nothing());
    }

    private static ByteBuffer preamble(int capacity) {
        return ByteBuffer.allocate(capacity).put(MAGIC).putInt(VERSION);
    }

    private static byte[] greeting(int name) {
        return preamble(GREETING_BYTES)
                .put(Entropy.bytes(NONCE_BYTES))
                .putInt(name)
                .array();
    }

    final byte[] mac(char role, byte[] hello, byte[] challenge) {
        return secret.sign(ByteBuffer.allocate(1 + hello.length + GREETING_BYTES)
                .put((byte) role)
                .put(hello)
                .put(challenge, 0, GREETING_BYTES)
                .array());
    }

    private static Rejected wrongPeer(String detail) {
        return new Rejected(Outcome.WRONG_PEER, detail, nothing());
    }

    private static ByteBuffer nothing() {
        return ByteBuffer.allocate(0);
    }

    /** The side that connected. It starts by sending {@link #hello}. */
    public static final class Dialer extends Handshake {
        private final int wanted;
        private final byte[] hello;
        private final int padding;

        public Dialer(Secret secret, int name, int wanted) {
            this(secret, name, wanted, 0);
        }

        private Dialer(Secret secret, int name, int wanted, int padding) {
            super(secret, GREETING_BYTES + MAC_BYTES);
            this.padding = padding;
            this.wanted = wanted;
            this.hello = ByteBuffer.allocate(GREETING_BYTES + Integer.BYTES)
                    .put(greeting(name))
                    .putInt(wanted)
                    .array();
        }

        /** One that tries large packets, and that the listener makes no link of. */
        public static Dialer probing(Secret secret, int name, int wanted) {
            return new Dialer(secret, name, wanted, PADDING_BYTES);
        }

        @Override
        int nextMessageBytes() {
            return 1 + padding;
        }

        public ByteBuffer hello() {
            return ByteBuffer.wrap(hello.clone());
        }

        @Override
        Step onGreeting(byte[] challenge) {
            byte[] theirs = Arrays.copyOfRange(challenge, GREETING_BYTES, challenge.length);
            if (!MessageDigest.isEqual(theirs, mac('L', hello, challenge))) {
                return wrongPeer("another job");
            }
            int name = ByteBuffer.wrap(challenge).getInt(NAME_AT);
            return name == wanted
                    ? new Verified(ByteBuffer.wrap(
                            Arrays.copyOf(mac(padding == 0 ? 'D' : 'P', hello, challenge), MAC_BYTES + padding)))
                    : wrongPeer("another name: peer " + name + " of this job, not " + wanted);
        }

        @Override
        Step onConfirmation(byte[] welcome) {
            return welcome[0] == WELCOME ? new Established(wanted, nothing()) : wrongPeer(NOT_JRUN);
        }
    }

    /** The side that accepted. It starts by reading. */
    public static final class Listener extends Handshake {
        private final int name;
        private int claimedName;
        private byte[] hello = {};
        private byte[] greeting = {};
        private boolean probed;

        public Listener(Secret secret, int name) {
            super(secret, GREETING_BYTES + Integer.BYTES);
            this.name = name;
        }

        @Override
        Step onGreeting(byte[] hello) {
            this.hello = hello;
            greeting = greeting(name);
            ByteBuffer challenge = ByteBuffer.allocate(GREETING_BYTES + MAC_BYTES)
                    .put(greeting)
                    .put(mac('L', hello, greeting))
                    .flip();
            int wanted = ByteBuffer.wrap(hello).getInt(GREETING_BYTES);
            if (wanted != name) {
                // The challenge goes out all the same, so that the dialer can say whom it reached.
                return new Rejected(Outcome.WRONG_PEER, "it wanted peer " + wanted, challenge);
            }
            claimedName = ByteBuffer.wrap(hello).getInt(NAME_AT);

            return new Challenge(challenge);
        }

        @Override
        int nextMessageBytes() {
            return probed ? PADDING_BYTES : MAC_BYTES;
        }

        @Override
        @Nullable
        Step onConfirmation(byte[] proof) {
            if (probed) {
                return new Rejected(
                        Outcome.CONNECTED,
                        "it was a probe",
                        ByteBuffer.allocate(1 + PADDING_BYTES).put(0, WELCOME));
            } else if (MessageDigest.isEqual(proof, mac('D', hello, greeting))) {
                return new Established(claimedName, ByteBuffer.wrap(new byte[] {WELCOME}));
            }
            probed = MessageDigest.isEqual(proof, mac('P', hello, greeting));
            return probed ? null : wrongPeer("its proof is false");
        }
    }
}
