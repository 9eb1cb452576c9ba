package mpi.internal.window;

import java.util.Arrays;
import java.util.stream.LongStream;
import mpi.internal.data.BuiltInReduction;
import mpi.internal.data.Layout;
import mpi.internal.data.Operand;
import mpi.internal.data.Operator;
import mpi.internal.data.Primitive;
import mpi.internal.data.Region;
import org.jspecify.annotations.Nullable;

/**
 * What an origin asks of a window's target. Its data, if it has any, is the origin's next message.
 *
 * @param displacement in the target's units
 * @param runs pairs of an offset from there and a length, in bytes
 * @param reduction for the kinds that accumulate
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
public record Access(
        Kind kind, long displacement, long[] runs, @Nullable BuiltInReduction reduction) {
    private static final int FIELDS = 4;

    /** What is asked. */
    public enum Kind {
        PUT(true, false),
        ACCUMULATE(true, false),
        GET(false, true),
        /** A get that no later access of another's can tear. */
        FETCH(false, true),
        FETCH_AND_PUT(true, true),
        FETCH_AND_ACCUMULATE(true, true),
        /** Its data is the new value, and then the one to compare with. */
        COMPARE_AND_SWAP(true, true),
        FLUSH(false, false),
        LOCK_SHARED(false, false),
        LOCK_EXCLUSIVE(false, false),
        UNLOCK(false, false);

        private final boolean sendsData;
        private final boolean fetches;

        Kind(boolean sendsData, boolean fetches) {
            this.sendsData = sendsData;
            this.fetches = fetches;
        }

        public boolean sendsData() {
            return sendsData;
        }

        public boolean fetches() {
            return fetches;
        }
    }

    public static Access to(
            Kind kind, long displacement, long count, Layout layout, @Nullable BuiltInReduction reduction) {
        LongStream.Builder runs = LongStream.builder();
        layout.forEachRun(
                0, count * layout.size(), (offset, bytes) -> runs.add(offset).add(bytes));
        return new Access(kind, displacement, runs.build().toArray(), reduction);
    }

    static Access of(Kind kind) {
        return new Access(kind, 0, new long[0], null);
    }

    @SuppressWarnings("EnumOrdinal") // Both ends are the same release.
    static Access decode(long[] words) {
        BuiltInReduction reduction = words[2] < 0
                ? null
                : new BuiltInReduction(Operator.values()[(int) words[2]], Operand.values()[(int) words[3]]);
        return new Access(
                Kind.values()[(int) words[0]], words[1], Arrays.copyOfRange(words, FIELDS, words.length), reduction);
    }

    @SuppressWarnings("EnumOrdinal")
    Region encode() {
        long[] words = new long[FIELDS + runs.length];
        words[0] = kind.ordinal();
        words[1] = displacement;
        words[2] = reduction == null ? -1 : reduction.operator().ordinal();
        words[3] = reduction == null ? -1 : reduction.operand().ordinal();
        System.arraycopy(runs, 0, words, FIELDS, runs.length);
        return Region.wrap(words);
    }

    /** Where its bytes lie, from the displacement. */
    Layout layout() {
        long[] offsets = new long[runs.length / 2];
        Layout[] blocks = new Layout[offsets.length];
        for (int i = 0; i < offsets.length; i++) {
            offsets[i] = runs[2 * i];
            blocks[i] = Layout.contiguous((int) runs[2 * i + 1], Layout.of(Primitive.BYTE));
        }
        return Layout.blocks(offsets, blocks);
    }
}
