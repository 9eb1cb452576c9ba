package mpi.internal.data;

import mpi.internal.Failure;
import org.jspecify.annotations.Nullable;

/** Items of a datatype in some memory, seen as the stream of their packed bytes. This is what a message carries. */
public final class Region {
    public static final Region EMPTY = of(Memory.allocate(0), 0, 0);

    private static final int BOUNCE_BYTES = 16 << 10;
    private static final int MAX_STEP_BYTES = 1 << 30;

    private final Memory memory;

    /** Null if the bytes are adjacent, and then start at {@code origin + skip}. */
    private final @Nullable Layout layout;

    private final long origin;
    private final long skip;
    private final long size;

    private Region(Memory memory, @Nullable Layout layout, long origin, long skip, long size) {
        this.memory = memory;
        this.layout = layout;
        this.origin = origin;
        this.skip = skip;
        this.size = size;
    }

    public static Region of(Memory memory, long offset, long size) {
        return new Region(memory, null, offset, 0, size);
    }

    /** The caller has checked that the items lie within the memory. */
    public static Region of(Memory memory, long origin, long count, Layout layout) {
        boolean dense = layout.isDense();
        return new Region(memory, dense ? null : layout, origin, dense ? layout.dataStart() : 0, count * layout.size());
    }

    /**
     * The same for a user's arguments, which may lie outside the memory.
     *
     * @param type names the items in the message of a {@link mpi.internal.FailedCall}
     */
    public static Region checked(Memory memory, long origin, long count, Layout layout, Object type) {
        if (count == 0 || layout.size() == 0) {
            return EMPTY;
        }
        // A double cannot overflow, and is exact for any offset that a buffer can have.
        double toLastItem = (double) (count - 1) * (double) layout.extent();
        double start = (double) (origin + layout.dataStart()) + Math.min(0, toLastItem);
        double end = (double) (origin + layout.dataEnd()) + Math.max(0, toLastItem);
        if (start < 0 || end > (double) memory.size()) {
            throw Failure.Kind.BUFFER.because(count + " items of " + type + " lie in bytes " + (long) start + " to "
                    + (long) end + ", but the buffer has " + memory.size() + " bytes");
        }
        return of(memory, origin, count, layout);
    }

    /** Returns the whole of a primitive array. */
    public static Region wrap(Object array) {
        Memory memory = Memory.of(array);
        return of(memory, 0, memory.size());
    }

    public static Region allocate(long size) {
        return size == 0 ? EMPTY : of(Memory.allocate(size), 0, size);
    }

    public long size() {
        return size;
    }

    /** Whether only the thread that owns its memory may touch it. */
    public boolean isConfined() {
        return memory.isConfined();
    }

    public Region copy() {
        Region copy = allocate(size);
        copyTo(copy);
        return copy;
    }

    /** The result may be the very array that holds this region. */
    public byte[] toBytes() {
        if (layout == null && origin + skip == 0 && memory.storage() instanceof byte[] whole && whole.length == size) {
            return whole;
        }
        byte[] bytes = new byte[Math.toIntExact(size)];
        copyTo(wrap(bytes));
        return bytes;
    }

    public long[] toLongs() {
        long[] longs = new long[Math.toIntExact(size / Long.BYTES)];
        slice(0, (long) longs.length * Long.BYTES).copyTo(wrap(longs));
        return longs;
    }

    public Region slice(long offset, long bytes) {
        return new Region(memory, layout, origin, skip + offset, bytes);
    }

    /** Packs a range of this region into adjacent bytes. */
    public void read(long offset, Memory to, long toOffset, int bytes) {
        if (bytes == 0) {
            return;
        }
        if (layout == null) {
            Memory.copy(memory, origin + skip + offset, to, toOffset, bytes);
        } else {
            layout.visit(origin, layout.extent(), skip + offset, bytes, new Packer(to, toOffset, true));
        }
    }

    /** Unpacks adjacent bytes into a range of this region. */
    public void write(long offset, Memory from, long fromOffset, int bytes) {
        if (bytes == 0) {
            return;
        }
        if (layout == null) {
            Memory.copy(from, fromOffset, memory, origin + skip + offset, bytes);
        } else {
            layout.visit(origin, layout.extent(), skip + offset, bytes, new Packer(from, fromOffset, false));
        }
    }

    /** Copies this region to the start of one that is at least as large. */
    public void copyTo(Region target) {
        if (target == this) {
            return;
        }
        Memory bounce = layout != null && target.layout != null ? Memory.allocate(Math.min(size, BOUNCE_BYTES)) : null;
        int limit = bounce == null ? MAX_STEP_BYTES : BOUNCE_BYTES;
        for (long done = 0; done < size; done += limit) {
            int step = (int) Math.min(limit, size - done);
            if (bounce != null) {
                read(done, bounce, 0, step);
                target.write(done, bounce, 0, step);
            } else if (layout == null) {
                target.write(done, memory, origin + skip + done, step);
            } else {
                read(done, target.memory, target.origin + target.skip + done, step);
            }
        }
    }

    private final class Packer implements Layout.Visitor {
        private final Memory packed;
        private final boolean packing;
        private long position;

        Packer(Memory packed, long position, boolean packing) {
            this.packed = packed;
            this.position = position;
            this.packing = packing;
        }

        @Override
        public void run(long offset, int bytes) {
            if (packing) {
                Memory.copy(memory, offset, packed, position, bytes);
            } else {
                Memory.copy(packed, position, memory, offset, bytes);
            }
            position += bytes;
        }
    }
}
