package mpi;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import mpi.internal.data.Memory;
import mpi.internal.data.Region;
import mpi.internal.data.Serialization;
import org.jspecify.annotations.Nullable;

/** The four arguments by which a call names its data. The offset counts elements of the array. */
record Items(@Nullable Object buffer, int offset, int count, Datatype type) {
    /** For a rank whose role leaves its arguments unused. */
    static final Items[] NONE = {};

    /** Returns so many blocks like this one, one after another. */
    Items[] blocks(int blockCount) {
        Items[] blocks = new Items[blockCount];
        Arrays.setAll(blocks, i -> new Items(buffer, offset + i * count * type.Extent(), count, type));
        return blocks;
    }

    /** Returns the blocks of a call whose name ends in v. */
    static Items[] varying(
            @Nullable Object buffer, int offset, int[] counts, int[] displacements, Datatype type, int blockCount) {
        if (counts.length < blockCount || displacements.length < blockCount) {
            throw new MPIException("each of the " + blockCount + " ranks needs a count and a displacement");
        }
        Items[] blocks = new Items[blockCount];
        Arrays.setAll(blocks, i -> new Items(buffer, offset + displacements[i] * type.Extent(), counts[i], type));
        return blocks;
    }

    static Region[] regions(Items[] blocks) {
        return Arrays.stream(blocks).map(Items::region).toArray(Region[]::new);
    }

    static byte[][] serialized(Items[] blocks) {
        return Arrays.stream(blocks).map(Items::serialized).toArray(byte[][]::new);
    }

    static void store(Items[] blocks, byte[][] serialized) {
        for (int i = 0; i < blocks.length; i++) {
            blocks[i].store(serialized[i]);
        }
    }

    /** What a message of these items carries. */
    Region toSend() {
        return type.holdsObjects() ? Region.wrap(serialized()) : region();
    }

    Region region() {
        if (Datatype.counted(count) == 0 || type.operand == null) {
            return Region.EMPTY;
        }
        Object storage = buffer instanceof mpjbuf.Buffer packed ? packed.array() : buffer;
        Memory memory = Memory.ofNullable(storage);
        if (storage == null
                || memory == null
                || (storage.getClass().isArray()
                        && storage.getClass().getComponentType()
                                != type.operand.base().type())) {
            throw wrongBuffer();
        }
        return MPI.attempt(
                () -> Region.checked(memory, (long) offset * memory.elementBytes(), count, type.layout, type));
    }

    byte[] serialized() {
        return MPI.attempt(() -> Serialization.write(objects()));
    }

    List<@Nullable Object> objects() {
        List<@Nullable Object> objects = new ArrayList<>();
        for (int index : indices()) {
            objects.add(array()[index]);
        }
        return objects;
    }

    /** Returns how many objects there were. */
    int store(byte[] serialized) {
        return store(MPI.attempt(() -> Serialization.read(serialized)));
    }

    int store(List<@Nullable Object> objects) {
        int[] indices = indices();
        if (objects.size() > indices.length) {
            throw new MPIException(
                    "a message has " + objects.size() + " objects, but the receive has room for " + indices.length);
        }
        for (int i = 0; i < objects.size(); i++) {
            try {
                array()[indices[i]] = objects.get(i);
            } catch (ArrayStoreException e) {
                throw new MPIException("a " + e.getMessage() + " has come, which a "
                        + array().getClass().getTypeName() + " cannot hold");
            }
        }
        return objects.size();
    }

    private int[] indices() {
        IntStream.Builder all = IntStream.builder();
        type.layout.forEachRun(0, Datatype.counted(count) * type.layout.size(), (start, length) -> {
            if (offset + start < 0 || offset + start + length > array().length) {
                throw new MPIException(count + " items of " + type + " at offset " + offset + " do not fit an array of "
                        + array().length);
            }
            IntStream.range(0, length).forEach(i -> all.add(offset + (int) start + i));
        });
        return all.build().toArray();
    }

    private @Nullable Object[] array() {
        if (buffer instanceof Object[] objects) {
            return objects;
        }
        throw wrongBuffer();
    }

    private MPIException wrongBuffer() {
        return new MPIException(type + " needs an array of "
                + (type.operand == null ? "objects" : type.operand.base().type()) + ", but the buffer is "
                + (buffer == null ? "null" : "a " + buffer.getClass().getTypeName()));
    }
}
