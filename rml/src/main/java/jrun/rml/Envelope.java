package jrun.rml;

import java.net.ProtocolException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;

/** The head of a message on a link, which says where the payload after it goes. docs/protocol.md has the bytes. */
sealed interface Envelope {
    byte[] encode();

    /** Reads an envelope, and leaves {@code in} at the payload. */
    static Envelope decode(ByteBuffer in) throws ProtocolException {
        try {
            byte kind = in.get();
            return switch (kind) {
                case Direct.KIND -> new Direct(in.getInt(), in.getInt(), in.getInt());
                case Broadcast.KIND -> new Broadcast(in.getInt(), names(in));
                case Contribution.KIND ->
                    new Contribution(in.getInt(), in.getInt(), in.getInt(), in.get() != 0, names(in));
                case Abandon.KIND -> new Abandon(in.getInt(), names(in));
                case Reshape.KIND -> new Reshape(new Tree(in.getInt(), in.getInt(), names(in)));
                default -> throw new ProtocolException("unknown kind of envelope " + kind);
            };
        } catch (BufferUnderflowException | IndexOutOfBoundsException | IllegalArgumentException e) {
            throw new ProtocolException("malformed envelope");
        }
    }

    private static Names names(ByteBuffer in) {
        int length = in.getInt();
        Names names = Names.fromBytes(in.slice(in.position(), length));
        in.position(in.position() + length);
        return names;
    }

    private static byte[] followedBy(ByteBuffer fields, Names names) {
        byte[] bits = names.toBytes();
        return ByteBuffer.allocate(fields.position() + Integer.BYTES + bits.length)
                .put(fields.flip())
                .putInt(bits.length)
                .put(bits)
                .array();
    }

    private static ByteBuffer fields(byte kind, int... values) {
        ByteBuffer out = ByteBuffer.allocate(2 + values.length * Integer.BYTES).put(kind);
        for (int value : values) {
            out.putInt(value);
        }
        return out;
    }

    /** From one endpoint to another. */
    record Direct(int tag, int source, int target) implements Envelope {
        private static final byte KIND = 1;

        @Override
        public byte[] encode() {
            return ByteBuffer.allocate(1 + 3 * Integer.BYTES)
                    .put(KIND)
                    .putInt(tag)
                    .putInt(source)
                    .putInt(target)
                    .array();
        }
    }

    /** From the root down to {@code targets}. */
    record Broadcast(int tag, Names targets) implements Envelope {
        private static final byte KIND = 2;

        @Override
        public byte[] encode() {
            return followedBy(fields(KIND, tag), targets);
        }
    }

    /** All that the members in one subtree have to give to a gather, on its way up. */
    record Contribution(int tag, int group, int round, boolean overflowed, Names members) implements Envelope {
        private static final byte KIND = 3;

        @Override
        public byte[] encode() {
            return followedBy(fields(KIND, tag, group, round).put((byte) (overflowed ? 1 : 0)), members);
        }
    }

    /** From the root: the group's unfinished gathers will never finish. */
    record Abandon(int group, Names members) implements Envelope {
        private static final byte KIND = 4;

        @Override
        public byte[] encode() {
            return followedBy(fields(KIND, group), members);
        }
    }

    /** From the root, along the new tree: route by it from now on. */
    record Reshape(Tree tree) implements Envelope {
        private static final byte KIND = 5;

        @Override
        public byte[] encode() {
            return followedBy(fields(KIND, tree.size(), tree.radix()), tree.underRoot());
        }
    }
}
