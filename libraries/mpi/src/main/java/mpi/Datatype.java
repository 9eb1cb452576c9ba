package mpi;

import java.util.Arrays;
import java.util.Objects;
import mpi.internal.data.Layout;
import mpi.internal.data.Operand;
import mpi.internal.data.Primitive;
import org.jspecify.annotations.Nullable;

/**
 * The type and arrangement of the data in one item of a message.
 *
 * <p>The getters count <em>base elements</em>: those of the primitive type that the datatype is built on, so that
 * {@link MPI#DOUBLE} has extent 1. The base of a struct, and of the pair types, is the byte.
 */
public final class Datatype implements Freeable, Cloneable {
    private final Primitive base;

    /** What a built-in operation finds in it; null if that is nothing, or a mixture. */
    private final @Nullable Operand operand;

    private final boolean predefined;
    private final Attributes attributes = new Attributes();
    private @Nullable Layout layout;
    private boolean committed;
    private String name;

    private Datatype(Primitive base, @Nullable Operand operand, @Nullable Layout layout, String predefinedName) {
        this.base = base;
        this.operand = operand;
        this.layout = layout;
        this.name = predefinedName;
        this.predefined = !predefinedName.isEmpty();
        this.committed = predefined && layout != null;
    }

    static Datatype predefined(String name, Operand operand) {
        return new Datatype(operand.base(), operand, operand.layout(), name);
    }

    static Datatype opaque(String name, @Nullable Layout layout) {
        return new Datatype(Primitive.BYTE, null, layout, name);
    }

    /** Returns {@code count} items of a type, one after another. */
    public static Datatype createContiguous(int count, Datatype oldType) throws MPIException {
        return createHVector(1, count, 0, oldType);
    }

    /** Returns {@code count} blocks of {@code blockLength} items, whose starts are {@code stride} items apart. */
    public static Datatype createVector(int count, int blockLength, int stride, Datatype oldType) throws MPIException {
        return vector(count, blockLength, stride, layoutOf(oldType).extent(), oldType);
    }

    /** Like {@link #createVector}, but the stride counts bytes. */
    public static Datatype createHVector(int count, int blockLength, int stride, Datatype oldType) throws MPIException {
        return vector(count, blockLength, stride, 1, oldType);
    }

    /** Returns blocks of items, each with its own length and its own displacement, which counts items. */
    public static Datatype createIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
            throws MPIException {
        return indexed(blockLengths, displacements, layoutOf(oldType).extent(), oldType);
    }

    /** Like {@link #createIndexed}, but the displacements count bytes. */
    public static Datatype createHIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
            throws MPIException {
        return indexed(blockLengths, displacements, 1, oldType);
    }

    /** Returns blocks that each have their own type, and a displacement in bytes. See also {@link Struct}. */
    public static Datatype createStruct(int[] blockLengths, int[] displacements, Datatype[] types) throws MPIException {
        Layout layout = blocks(blockLengths, displacements, 1, types);
        Operand common = blockLengths.length == 0 ? null : types[0].operand;
        for (int i = 1; i < blockLengths.length; i++) {
            common = types[i].operand == common ? common : null;
        }
        return new Datatype(Primitive.BYTE, common, layout, "");
    }

    /** Returns the same data with a new lower bound and extent, both in bytes. */
    public static Datatype createResized(Datatype oldType, int lb, int extent) throws MPIException {
        return derive(Layout.resized(layoutOf(oldType), lb, extent), oldType);
    }

    /** Returns a new key for the attributes of datatypes. */
    public static int createKeyval() throws MPIException {
        return Attributes.createKey();
    }

    /** Gives up a key. */
    public static void freeKeyval(int keyval) throws MPIException {
        Attributes.freeKey(keyval);
    }

    /** Returns where an item starts, in base elements. */
    public int getLb() throws MPIException {
        return inElements(layout().lowerBound());
    }

    /** Returns the distance from one item to the next, in base elements. */
    public int getExtent() throws MPIException {
        return inElements(layout().extent());
    }

    /** Returns where an item's data starts, whatever its bounds, in base elements. */
    public int getTrueLb() throws MPIException {
        return inElements(layout().dataStart());
    }

    /** Returns the span of an item's data, whatever its bounds, in base elements. */
    public int getTrueExtent() throws MPIException {
        return inElements(layout().dataEnd() - layout().dataStart());
    }

    /** Returns how much data an item has, without gaps, in base elements. */
    public int getSize() throws MPIException {
        return inElements(layout().size());
    }

    /** Makes this type ready for messages. */
    public void commit() throws MPIException {
        layout();
        committed = true;
    }

    @Override
    public void free() throws MPIException {
        if (predefined || isNull()) {
            throw MPI.error(MPI.ERR_TYPE, "a predefined or freed datatype cannot be freed");
        }
        layout = null;
        committed = false;
    }

    /** Returns whether this is {@link MPI#DATATYPE_NULL}, or has been freed. */
    public boolean isNull() {
        return layout == null;
    }

    /** Returns a copy, with copies of the attributes. */
    public Datatype dup() throws MPIException {
        Datatype copy = derive(layout(), this);
        copy.committed = committed;
        attributes.copyTo(copy.attributes);
        return copy;
    }

    /** The same as {@link #dup}. */
    @Override
    public Datatype clone() {
        return dup();
    }

    /** Names this type, for error messages. */
    public void setName(String name) throws MPIException {
        this.name = name;
    }

    /** Returns the name, which for a new type is empty. */
    public String getName() throws MPIException {
        return name;
    }

    /** Keeps a copy of a serializable value. */
    public void setAttr(int keyval, @Nullable Object value) throws MPIException {
        attributes.set(keyval, value, MPI.COMM_WORLD);
    }

    /** Returns a copy of an attribute, or null if it is not set. */
    public @Nullable Object getAttr(int keyval) throws MPIException {
        return attributes.get(keyval, MPI.COMM_WORLD);
    }

    /** Removes an attribute. */
    public void deleteAttr(int keyval) throws MPIException {
        attributes.delete(keyval, MPI.COMM_WORLD);
    }

    @Override
    public String toString() {
        return name.isEmpty() ? "a derived datatype" : name;
    }

    static Layout layoutOf(@Nullable Datatype type) {
        if (type == null || type.layout == null) {
            throw MPI.error(MPI.ERR_TYPE, "the datatype is null or freed");
        }
        return type.layout;
    }

    Layout layout() {
        return layoutOf(this);
    }

    boolean isCommitted() {
        return committed;
    }

    Primitive base() {
        return base;
    }

    @Nullable
    Operand operand() {
        return operand;
    }

    /** Returns a copy that stays usable if the application frees this type while an operation is under way. */
    Datatype retained() {
        if (predefined) {
            return this;
        }
        Datatype copy = dup();
        copy.name = name;
        return copy;
    }

    private int inElements(long bytes) {
        long elements = bytes / base.bytes();
        return elements == (int) elements ? (int) elements : MPI.UNDEFINED;
    }

    private static Datatype derive(Layout layout, Datatype oldType) {
        return new Datatype(oldType.base, oldType.operand, layout, "");
    }

    private static Datatype vector(int count, int blockLength, int stride, long unit, Datatype oldType) {
        try {
            return derive(
                    Layout.strided(counted(count), Math.multiplyExact(unit, stride), block(blockLength, oldType)),
                    oldType);
        } catch (ArithmeticException e) {
            throw tooLarge();
        }
    }

    private static Datatype indexed(int[] blockLengths, int[] displacements, long unit, Datatype oldType) {
        layoutOf(oldType);
        Datatype[] types = new Datatype[blockLengths.length];
        Arrays.fill(types, oldType);
        return derive(blocks(blockLengths, displacements, unit, types), oldType);
    }

    private static Layout blocks(int[] lengths, int[] displacements, long unit, Datatype[] types) {
        if (displacements.length < lengths.length || types.length < lengths.length) {
            throw MPI.error(MPI.ERR_ARG, "each of the " + lengths.length + " blocks needs a displacement and a type");
        }
        try {
            long[] offsets = new long[lengths.length];
            Layout[] blocks = new Layout[lengths.length];
            for (int i = 0; i < lengths.length; i++) {
                offsets[i] = Math.multiplyExact(unit, displacements[i]);
                boolean asBefore = i > 0 && lengths[i] == lengths[i - 1] && Objects.equals(types[i], types[i - 1]);
                blocks[i] = asBefore ? blocks[i - 1] : block(lengths[i], types[i]);
            }
            return Layout.blocks(offsets, blocks);
        } catch (ArithmeticException e) {
            throw tooLarge();
        }
    }

    private static Layout block(int length, Datatype type) {
        return Layout.contiguous(counted(length), layoutOf(type));
    }

    private static int counted(int count) {
        if (count < 0) {
            throw MPI.error(MPI.ERR_COUNT, "a count or block length must be 0 or more, not " + count);
        }
        return count;
    }

    private static MPIException tooLarge() {
        return MPI.error(MPI.ERR_ARG, "the datatype would span more than 2^63 bytes");
    }
}
