package mpi;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import mpi.internal.data.Layout;
import mpi.internal.data.Operand;
import mpi.internal.data.Primitive;
import org.jspecify.annotations.Nullable;

/** The type and arrangement of one item of a message. All measures count elements of the array that holds it. */
public class Datatype {
    /** Of its elements; null for objects, and for a type that has none. */
    final @Nullable Operand operand;

    /** In bytes. An object counts as one. */
    final Layout layout;

    /** Whether its elements are values and locations in turn. */
    final boolean paired;

    Datatype(@Nullable Operand operand, Layout layout, boolean paired) {
        this.operand = operand;
        this.layout = layout;
        this.paired = paired;
    }

    static Datatype of(Operand operand) {
        return new Datatype(operand, operand.layout(), false);
    }

    static Datatype objects() {
        return new Datatype(null, Layout.of(Primitive.BYTE), false);
    }

    static Datatype marker() {
        return objects().times(0);
    }

    /** Returns {@code count} items of a type, one after another. */
    public static Datatype Contiguous(int count, Datatype oldtype) throws MPIException {
        return oldtype.times(count);
    }

    /** Returns {@code count} blocks of items, whose starts are {@code stride} items apart. */
    public static Datatype Vector(int count, int blocklength, int stride, Datatype oldtype) throws MPIException {
        return Hvector(count, blocklength, Math.multiplyExact(stride, oldtype.Extent()), oldtype);
    }

    /** Like {@link #Vector}, but the stride counts elements. */
    public static Datatype Hvector(int count, int blocklength, int stride, Datatype oldtype) throws MPIException {
        return oldtype.with(
                Layout.strided(counted(count), (long) stride * oldtype.unit(), oldtype.times(blocklength).layout));
    }

    /** Returns blocks of items, each with its own length and its own displacement, which counts items. */
    public static Datatype Indexed(int[] blocklengths, int[] displacements, Datatype oldtype) throws MPIException {
        return Hindexed(
                blocklengths,
                Arrays.stream(displacements)
                        .map(each -> Math.multiplyExact(each, oldtype.Extent()))
                        .toArray(),
                oldtype);
    }

    /** Like {@link #Indexed}, but the displacements count elements. */
    public static Datatype Hindexed(int[] blocklengths, int[] displacements, Datatype oldtype) throws MPIException {
        Datatype[] types = new Datatype[blocklengths.length];
        Arrays.fill(types, oldtype);
        return oldtype.with(Struct(blocklengths, displacements, types).layout);
    }

    /** Returns blocks that each have their own type, all of one kind of element. LB and UB set the bounds. */
    public static Datatype Struct(int[] blocklengths, int[] displacements, Datatype[] types) throws MPIException {
        int count = blocklengths.length;
        if (displacements.length < count || types.length < count) {
            throw new MPIException("each of the " + count + " blocks needs a displacement and a type");
        }
        List<Datatype> filled = Arrays.stream(types, 0, count)
                .filter(type -> type.layout.size() > 0)
                .toList();
        Datatype base = filled.isEmpty() ? MPI.NULL : filled.get(0);
        if (filled.stream().anyMatch(type -> type.operand != base.operand)) {
            throw new MPIException("the blocks of a struct lie in one array, so they must have one kind of element");
        }
        long[] offsets = new long[count];
        Layout[] blocks = new Layout[count];
        Arrays.setAll(offsets, i -> (long) displacements[i] * base.unit());
        Arrays.setAll(blocks, i -> types[i].times(blocklengths[i]).layout);
        Layout data = Layout.blocks(offsets, blocks);
        long lower = IntStream.range(0, count)
                .filter(i -> types[i].equals(MPI.LB))
                .mapToLong(i -> offsets[i])
                .min()
                .orElse(data.lowerBound());
        long upper = IntStream.range(0, count)
                .filter(i -> types[i].equals(MPI.UB))
                .mapToLong(i -> offsets[i])
                .max()
                .orElse(data.lowerBound() + data.extent());
        boolean resized = lower != data.lowerBound() || upper - lower != data.extent();
        return base.with(resized ? Layout.resized(data, lower, upper - lower) : data);
    }

    /** Returns how many elements an item has, without gaps. */
    public int Size() throws MPIException {
        return Math.toIntExact(layout.size() / unit());
    }

    /** Returns the distance from one item to the next. */
    public int Extent() throws MPIException {
        return Math.toIntExact(layout.extent() / unit());
    }

    /** Returns where an item starts. */
    public int Lb() throws MPIException {
        return Math.toIntExact(layout.lowerBound() / unit());
    }

    /** Returns where an item ends. */
    public int Ub() throws MPIException {
        return Lb() + Extent();
    }

    /** Does nothing, since every type is ready for messages. */
    public void Commit() throws MPIException {}

    /** Does nothing. */
    public void free() {}

    /** Returns the size of an element in bytes. */
    public int getByteSize() {
        return unit();
    }

    /** Returns MPJ Express's number for the kind of element: from 1 for bytes to 8 for doubles, or 12 for objects. */
    public int getType() {
        List<Operand> kinds = List.of(
                Operand.BYTE,
                Operand.CHAR,
                Operand.SHORT,
                Operand.BOOLEAN,
                Operand.INT,
                Operand.LONG,
                Operand.FLOAT,
                Operand.DOUBLE);
        return operand == null ? 12 : kinds.indexOf(operand) + 1;
    }

    @Override
    public String toString() {
        return (Size() == 1 ? "MPI." : "a type made of MPI.") + (operand == null ? "OBJECT" : operand);
    }

    final boolean holdsObjects() {
        return operand == null && layout.size() > 0;
    }

    final int unit() {
        return operand == null ? 1 : operand.base().bytes();
    }

    final Datatype pairs() {
        return new Datatype(operand, times(2).layout, true);
    }

    static int counted(int count) {
        if (count < 0) {
            throw new MPIException("a count or block length must be 0 or more, not " + count);
        }
        return count;
    }

    private Datatype times(int count) {
        return with(Layout.contiguous(counted(count), layout));
    }

    private Datatype with(Layout other) {
        return new Datatype(operand, other, paired);
    }
}
