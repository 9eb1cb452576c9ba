package mpi;

import java.lang.ref.WeakReference;
import mpi.internal.FailedCall;
import mpi.internal.data.Layout;
import mpi.internal.data.Memory;
import mpi.internal.data.Reduction;
import mpi.internal.data.Region;
import org.jspecify.annotations.Nullable;

/** Checks the arguments of a communicator's calls, and turns buffers into regions. */
final class Arguments {
    /** What a call does with a buffer. */
    enum Access {
        READ,
        WRITE
    }

    private static final int RECENT = 4;

    private final Comm comm;

    /** A loop gives the same arguments again and again, and then needs no new objects. Threads may race for it. */
    private final @Nullable Recent[] recent = new Recent[RECENT];

    private int oldest;

    /** Weak, so that it keeps no buffer from the collector. */
    private static final class Recent extends WeakReference<Checked> {
        Recent(Checked checked) {
            super(checked);
        }
    }

    private record Checked(Object buffer, long count, Datatype type, Region region, boolean writable) {}

    Arguments(Comm comm) {
        this.comm = comm;
    }

    int target(int rank) {
        return rank == MPI.PROC_NULL ? rank : rank(rank);
    }

    int source(int rank) {
        return rank == MPI.ANY_SOURCE ? rank : target(rank);
    }

    int rank(int rank) {
        return member(rank, MPI.ERR_RANK);
    }

    int root(int rank) {
        boolean ofOwnGroup =
                (rank == MPI.ROOT || rank == MPI.PROC_NULL) && comm.context().isInter();
        return ofOwnGroup ? rank : member(rank, MPI.ERR_ROOT);
    }

    int tag(int tag) {
        if (tag < 0) {
            throw comm.error(MPI.ERR_TAG, "a tag must be 0 or more, not " + tag);
        }
        return tag;
    }

    int wantedTag(int tag) {
        return tag == MPI.ANY_TAG ? tag : tag(tag);
    }

    long count(long count) {
        if (count < 0) {
            throw comm.error(MPI.ERR_COUNT, "a count must be 0 or more, not " + count);
        }
        return count;
    }

    int[] array(int @Nullable [] array, int length, String name) {
        if (array == null || array.length < length) {
            throw comm.error(
                    MPI.ERR_ARG,
                    "the array of " + name + " must have " + length + " elements, but "
                            + (array == null ? "is null" : "has " + array.length));
        }
        return array;
    }

    void types(Datatype @Nullable [] types, int length) {
        if (types == null || types.length < length) {
            throw comm.error(MPI.ERR_ARG, "the array of datatypes must have " + length + " elements");
        }
    }

    Layout layout(@Nullable Datatype type) {
        if (type == null || !type.isCommitted()) {
            boolean isNull = type == null || type.isNull();
            throw comm.error(MPI.ERR_TYPE, "the datatype " + (isNull ? "is null or freed" : "has not been committed"));
        }
        return type.layout();
    }

    Reduction reduction(@Nullable Op op, Datatype type) {
        layout(type);
        if (op == null || op.isNull()) {
            throw comm.error(MPI.ERR_OP, "the operation is null or freed");
        }
        Reduction reduction = op.on(type);
        if (reduction == null) {
            throw comm.error(MPI.ERR_OP, "a reduction cannot apply " + op + " to " + type);
        }
        return reduction;
    }

    Region read(@Nullable Object buffer, long count, Datatype type) {
        return region(buffer, Access.READ, count, type);
    }

    Region write(@Nullable Object buffer, long count, Datatype type) {
        return region(buffer, Access.WRITE, count, type);
    }

    @SuppressWarnings("ReferenceEquality")
    Region region(@Nullable Object buffer, Access access, long count, Datatype type) {
        for (Recent each : recent) {
            Checked known = each == null ? null : each.get();
            if (known != null
                    && known.buffer == buffer
                    && known.count == count
                    && known.type == type
                    && type.isCommitted()
                    && (known.writable || access == Access.READ)) {
                return known.region;
            }
        }
        Memory memory = memory(buffer, access);
        Region region = region(memory, 0, count, type);
        if (buffer != null && memory != null) {
            int slot = oldest;
            oldest = (slot + 1) % RECENT;
            recent[slot] = new Recent(new Checked(buffer, count, type, region, !memory.isReadOnly()));
        }
        return region;
    }

    /** Returns the part of an array that pack or unpack uses. */
    Region packed(byte @Nullable [] array, int position, long bytes) {
        if (array == null || position < 0) {
            throw comm.error(MPI.ERR_ARG, "the array of packed data is null, or the position is negative");
        }
        if (position + bytes > array.length) {
            throw comm.error(
                    MPI.ERR_TRUNCATE,
                    bytes + " packed bytes do not fit at position " + position + " of " + array.length);
        }
        return Region.of(Memory.of(array), position, bytes);
    }

    @Nullable
    Memory memory(@Nullable Object buffer, Access access) {
        Memory memory;
        try {
            memory = Memory.ofNullable(buffer);
        } catch (FailedCall e) {
            throw comm.raise(e.failure());
        }
        if (memory == null && buffer != null) {
            throw comm.error(
                    MPI.ERR_BUFFER,
                    "a buffer must be a one-dimensional array of primitives, a java.nio.Buffer or a MemorySegment,"
                            + " not " + buffer.getClass().getTypeName() + "; sendObject and the like take any object");
        }
        if (memory != null && access == Access.WRITE && memory.isReadOnly()) {
            throw comm.error(MPI.ERR_BUFFER, "the buffer to be written is read-only");
        }
        return memory;
    }

    Region region(@Nullable Memory memory, long origin, long count, Datatype type) {
        Layout layout = layout(type);
        if (count(count) == 0 || layout.size() == 0) {
            return Region.EMPTY;
        }
        if (memory == null) {
            throw comm.error(MPI.ERR_BUFFER, "the buffer is null, but the count is " + count);
        }
        try {
            return Region.checked(memory, origin, count, layout, type);
        } catch (FailedCall e) {
            Slices.Origin slice = Slices.originOf(memory.source());
            boolean reachesBack = origin + layout.dataStart() < 0 || layout.extent() < 0;
            if (slice == null || slice.offset() == 0 || !reachesBack) {
                throw comm.raise(e.failure());
            }
            return region(
                    Memory.of(slice.whole()), origin + (long) slice.offset() * memory.elementBytes(), count, type);
        }
    }

    private int member(int rank, int errorClass) {
        int size = comm.context().size();
        if (rank < 0 || rank >= size) {
            throw comm.error(errorClass, "there is no rank " + rank + " in a communicator of size " + size);
        }
        return rank;
    }
}
