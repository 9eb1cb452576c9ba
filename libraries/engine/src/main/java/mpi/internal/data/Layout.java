package mpi.internal.data;

import java.util.Arrays;

/**
 * Where the bytes of one item of a datatype lie, relative to its origin: MPI's type map, kept as a tree so that its
 * memory follows the description and not the data. All measures are in bytes.
 *
 * <p>The factories throw ArithmeticException if a measure does not fit a {@code long}.
 */
public abstract sealed class Layout {
    /** Is shown the runs of adjacent bytes in a layout, in the order in which they are packed. */
    public interface Visitor {
        void run(long offset, int bytes);
    }

    private static final int MAX_RUN_BYTES = 1 << 30;

    private final long size;
    private final long elements;
    private final Bounds bounds;
    private final boolean oneRun;

    private Layout(long size, long elements, Bounds bounds, boolean oneRun) {
        this.size = size;
        this.elements = elements;
        this.bounds = bounds;
        this.oneRun = oneRun;
    }

    public static Layout of(Primitive primitive) {
        return new Basic(primitive.bytes());
    }

    /** Returns {@code count} items, each {@code stride} bytes after the one before. */
    public static Layout strided(int count, long stride, Layout item) {
        return count == 1 ? item : new Strided(count, stride, item);
    }

    public static Layout contiguous(int count, Layout item) {
        return strided(count, item.extent(), item);
    }

    public static Layout blocks(long[] displacements, Layout[] blocks) {
        Bounds bounds = Bounds.NONE;
        for (int i = 0; i < blocks.length; i++) {
            bounds = bounds.union(blocks[i].bounds.shift(displacements[i]));
        }
        return Blocks.of(displacements, blocks, bounds);
    }

    public static Layout resized(Layout item, long lowerBound, long extent) {
        return Blocks.of(new long[1], new Layout[] {item}, item.bounds.resize(lowerBound, extent));
    }

    /** The bytes of data, without gaps. */
    public final long size() {
        return size;
    }

    public final long lowerBound() {
        return bounds.lower();
    }

    /** The distance from one item to the next. */
    public final long extent() {
        return bounds.extent();
    }

    public final long dataStart() {
        return bounds.dataStart();
    }

    public final long dataEnd() {
        return bounds.dataEnd();
    }

    /** Whether any number of consecutive items are a single run of bytes. */
    final boolean isDense() {
        return oneRun && size == extent();
    }

    /** Returns how many primitives the first packed bytes of consecutive items hold, or -1 if they end inside one. */
    public final long elementsIn(long bytes) {
        if (bytes == 0 || size == 0) {
            return bytes == 0 ? 0 : -1;
        }
        long rest = bytes % size == 0 ? 0 : elementsInPart(bytes % size);
        return rest < 0 ? -1 : bytes / size * elements + rest;
    }

    /** The inverse of {@link #elementsIn}. */
    public final long bytesOf(long count) {
        if (elements == 0) {
            return 0;
        }
        long bytes = count / elements * size;
        return count % elements == 0 ? bytes : bytes + bytesOfPart(count % elements);
    }

    /** Visits a range of the packed bytes of consecutive items, with runs that touch each other joined. */
    public final void forEachRun(long skip, long bytes, Visitor visitor) {
        Joiner joiner = new Joiner(visitor);
        for (long done = 0; done < bytes; done += MAX_RUN_BYTES) {
            int step = (int) Math.min(MAX_RUN_BYTES, bytes - done);
            if (isDense()) {
                joiner.run(dataStart() + skip + done, step);
            } else {
                visit(0, extent(), skip + done, step, joiner);
            }
        }
        joiner.flush();
    }

    /** Visits a range of the packed bytes of items that lie {@code stride} apart. */
    final void visit(long origin, long stride, long skip, int bytes, Visitor visitor) {
        long item = origin + skip / size * stride;
        long within = skip % size;
        for (int left = bytes; left > 0; item += stride, within = 0) {
            int step = (int) Math.min(left, size - within);
            if (oneRun) {
                visitor.run(item + dataStart() + within, step);
            } else {
                visitPart(item, within, step, visitor);
            }
            left -= step;
        }
    }

    abstract void visitPart(long origin, long skip, int bytes, Visitor visitor);

    abstract long elementsInPart(long bytes);

    abstract long bytesOfPart(long count);

    private static final class Joiner implements Visitor {
        private final Visitor visitor;
        private long start;
        private int length;

        Joiner(Visitor visitor) {
            this.visitor = visitor;
        }

        @Override
        public void run(long offset, int bytes) {
            if (offset != start + length || bytes > MAX_RUN_BYTES - length) {
                flush();
                start = offset;
            }
            length += bytes;
        }

        void flush() {
            if (length > 0) {
                visitor.run(start, length);
            }
            length = 0;
        }
    }

    private static final class Basic extends Layout {
        Basic(int bytes) {
            super(bytes, 1, Bounds.ofPrimitive(bytes), true);
        }

        @Override
        void visitPart(long origin, long skip, int bytes, Visitor visitor) {
            visitor.run(origin + skip, bytes);
        }

        @Override
        long elementsInPart(long bytes) {
            return -1;
        }

        @Override
        long bytesOfPart(long count) {
            return 0;
        }
    }

    private static final class Strided extends Layout {
        private final long stride;
        private final Layout item;

        Strided(int count, long stride, Layout item) {
            super(
                    Math.multiplyExact(item.size, count),
                    item.elements * count,
                    count == 0
                            ? Bounds.NONE
                            : item.bounds.union(item.bounds.shift(Math.multiplyExact(stride, count - 1))),
                    count == 0 || (item.oneRun && stride == item.size));
            this.stride = stride;
            this.item = item;
        }

        @Override
        void visitPart(long origin, long skip, int bytes, Visitor visitor) {
            item.visit(origin, stride, skip, bytes, visitor);
        }

        @Override
        long elementsInPart(long bytes) {
            return item.elementsIn(bytes);
        }

        @Override
        long bytesOfPart(long count) {
            return item.bytesOf(count);
        }
    }

    private static final class Blocks extends Layout {
        private final long[] displacements;
        private final Layout[] blocks;

        /** Where each block starts in the packed bytes, and then their total. No block is empty. */
        private final long[] starts;

        private Blocks(
                long[] displacements, Layout[] blocks, long[] starts, long elements, Bounds bounds, boolean oneRun) {
            super(starts[starts.length - 1], elements, bounds, oneRun);
            this.displacements = displacements;
            this.blocks = blocks;
            this.starts = starts;
        }

        static Blocks of(long[] allDisplacements, Layout[] all, Bounds bounds) {
            long[] displacements = new long[all.length];
            Layout[] blocks = new Layout[all.length];
            long[] starts = new long[all.length + 1];
            long elements = 0;
            boolean oneRun = true;
            int kept = 0;
            for (int i = 0; i < all.length; i++) {
                Layout block = all[i];
                if (block.size > 0) {
                    oneRun &= block.oneRun
                            && allDisplacements[i] + block.dataStart() == bounds.dataStart() + starts[kept];
                    elements += block.elements;
                    displacements[kept] = allDisplacements[i];
                    blocks[kept] = block;
                    starts[kept + 1] = Math.addExact(starts[kept], block.size);
                    kept++;
                }
            }
            return new Blocks(displacements, blocks, Arrays.copyOf(starts, kept + 1), elements, bounds, oneRun);
        }

        @Override
        void visitPart(long origin, long skip, int bytes, Visitor visitor) {
            long end = skip + bytes;
            for (int i = blockAt(skip); starts[i] < end; i++) {
                long from = Math.max(skip, starts[i]);
                int step = (int) (Math.min(end, starts[i + 1]) - from);
                blocks[i].visit(origin + displacements[i], 0, from - starts[i], step, visitor);
            }
        }

        @Override
        long elementsInPart(long bytes) {
            int last = blockAt(bytes);
            long count = blocks[last].elementsIn(bytes - starts[last]);
            for (int i = 0; i < last && count >= 0; i++) {
                count += blocks[i].elements;
            }
            return count;
        }

        @Override
        long bytesOfPart(long count) {
            int i = 0;
            long left = count;
            while (left >= blocks[i].elements) {
                left -= blocks[i++].elements;
            }
            return starts[i] + blocks[i].bytesOf(left);
        }

        private int blockAt(long packedOffset) {
            int found = Arrays.binarySearch(starts, packedOffset);
            return found >= 0 ? found : -found - 2;
        }
    }
}
