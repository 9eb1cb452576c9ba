package jrun.rml;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.ProtocolException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.Duration;

/**
 * The head of a message on a link, which says where the payload after it goes. docs/protocol.md has the bytes.
 *
 * <p>An {@code epoch} is that of the sender's {@link Tree}, and a {@code stamp} is from its {@link Sequencer}.
 */
sealed interface Envelope {
    byte[] encode();

    /** Reads an envelope, and leaves {@code in} at the payload. */
    static Envelope decode(ByteBuffer in) throws ProtocolException {
        try {
            byte kind = in.get();
            return switch (kind) {
                case Direct.KIND -> new Direct(in.getInt(), in.getInt(), in.getInt(), in.getInt(), in.getLong());
                case Broadcast.KIND -> new Broadcast(in.getInt(), in.getInt(), in.getLong(), names(in));
                case Contribution.KIND ->
                    new Contribution(
                            in.getInt(), in.getInt(), in.getInt(), in.getInt(), in.getLong(), in.get() != 0, names(in));
                case Abandon.KIND -> new Abandon(in.getInt(), names(in));
                case Reshape.KIND -> new Reshape(tree(in.getInt(), in.getInt(), in.getInt(), names(in), names(in)));
                case Ack.KIND -> new Ack(in.getInt(), in.getInt(), in.getLong());
                case Lost.KIND -> lost(in.getInt(), in.getInt(), in.getLong(), counted(in));
                case Orphaned.KIND -> new Orphaned();
                case Resent.KIND -> new Resent(in.getInt());
                case Resume.KIND -> new Resume(names(in));
                default -> throw new ProtocolException("unknown kind of envelope " + kind);
            };
        } catch (BufferUnderflowException | IndexOutOfBoundsException | IllegalArgumentException e) {
            throw new ProtocolException("malformed envelope");
        }
    }

    private static Tree tree(int size, int radix, int epoch, Names underRoot, Names gone) {
        return new Tree(size, radix, underRoot, gone, epoch);
    }

    private static Lost lost(int name, int parent, long millisLeft, ByteBuffer reason) {
        return new Lost(name, parent, new Link.Loss(UTF_8.decode(reason).toString(), Duration.ofMillis(millisLeft)));
    }

    private static Names names(ByteBuffer in) {
        return Names.fromBytes(counted(in));
    }

    private static ByteBuffer counted(ByteBuffer in) {
        int length = in.getInt();
        ByteBuffer bytes = in.slice(in.position(), length);
        in.position(in.position() + length);
        return bytes;
    }

    /** With room for a long and a byte more. */
    private static ByteBuffer fields(byte kind, int... values) {
        ByteBuffer out = ByteBuffer.allocate(2 + Long.BYTES + values.length * Integer.BYTES)
                .put(kind);
        for (int value : values) {
            out.putInt(value);
        }
        return out;
    }

    private static byte[] followedBy(ByteBuffer fields, byte[]... counted) {
        int length = fields.position();
        for (byte[] bytes : counted) {
            length += Integer.BYTES + bytes.length;
        }
        ByteBuffer out = ByteBuffer.allocate(length).put(fields.flip());
        for (byte[] bytes : counted) {
            out.putInt(bytes.length).put(bytes);
        }
        return out.array();
    }

    /** From one endpoint to another. */
    record Direct(int epoch, int tag, int source, int target, long stamp) implements Envelope {
        private static final byte KIND = 1;

        @Override
        public byte[] encode() {
            return followedBy(fields(KIND, epoch, tag, source, target).putLong(stamp));
        }
    }

    /** From the root down to {@code targets}. */
    record Broadcast(int epoch, int tag, long stamp, Names targets) implements Envelope {
        private static final byte KIND = 2;

        @Override
        public byte[] encode() {
            return followedBy(fields(KIND, epoch, tag).putLong(stamp), targets.toBytes());
        }
    }

    /** All that the members in one subtree have to give to a gather, on its way up. */
    record Contribution(int epoch, int tag, int group, int round, long stamp, boolean overflowed, Names members)
            implements Envelope {
        private static final byte KIND = 3;

        @Override
        public byte[] encode() {
            return followedBy(
                    fields(KIND, epoch, tag, group, round).putLong(stamp).put((byte) (overflowed ? 1 : 0)),
                    members.toBytes());
        }
    }

    /** From the root: the group's unfinished gathers will never finish. */
    record Abandon(int group, Names members) implements Envelope {
        private static final byte KIND = 4;

        @Override
        public byte[] encode() {
            return followedBy(fields(KIND, group), members.toBytes());
        }
    }

    /** From the root, along the new tree: route by it from now on. */
    record Reshape(Tree tree) implements Envelope {
        private static final byte KIND = 5;

        @Override
        public byte[] encode() {
            return followedBy(
                    fields(KIND, tree.size(), tree.radix(), tree.epoch()),
                    tree.underRoot().toBytes(),
                    tree.gone().toBytes());
        }
    }

    /** {@code source} has all that {@code target} has sent it up to this stamp. */
    record Ack(int source, int target, long stamp) implements Envelope {
        private static final byte KIND = 6;

        @Override
        public byte[] encode() {
            return followedBy(fields(KIND, source, target).putLong(stamp));
        }
    }

    /** Up to the root, whatever the epoch: {@code parent} has lost its link to a child. */
    record Lost(int name, int parent, Link.Loss loss) implements Envelope {
        private static final byte KIND = 7;

        @Override
        public byte[] encode() {
            return followedBy(
                    fields(KIND, name, parent).putLong(loss.timeLeft().toMillis()),
                    loss.reason().getBytes(UTF_8));
        }
    }

    /** Straight to the root: the sender has lost its link to its parent. */
    record Orphaned() implements Envelope {
        private static final byte KIND = 8;

        @Override
        public byte[] encode() {
            return new byte[] {KIND};
        }
    }

    /** To the parent: all in this subtree have sent their unacknowledged messages again. */
    record Resent(int epoch) implements Envelope {
        private static final byte KIND = 9;

        @Override
        public byte[] encode() {
            return followedBy(fields(KIND, epoch));
        }
    }

    /**
     * From the root: all that was sent again has arrived.
     *
     * @param abandoned the groups, since an {@link Abandon} may have been lost
     */
    record Resume(Names abandoned) implements Envelope {
        private static final byte KIND = 10;

        @Override
        public byte[] encode() {
            return followedBy(fields(KIND), abandoned.toBytes());
        }
    }
}
