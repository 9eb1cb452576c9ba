package mpi;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The base of a record type that lives in bytes. Each field follows the one before with no padding; the whole is padded
 * to a multiple of its widest primitive.
 *
 * <pre>{@code
 * class Particle extends Struct {
 *     final int mass = addDouble();
 *
 *     protected Data newData() { return new Data(); }
 *
 *     class Data extends Struct.Data {
 *         double mass() { return getDouble(mass); }
 *     }
 * }
 * }</pre>
 */
@SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Programs rely on getData taking the caller's type.
public abstract class Struct {
    private static final ByteBuffer UNBOUND = ByteBuffer.allocate(0);

    private record Field(int offset, int length, Datatype type) {}

    private final List<Field> fields = new ArrayList<>();
    private int nextOffset;
    private @Nullable Datatype type;

    /** For subclasses, which then add their fields. */
    public Struct() {}

    Struct(Datatype type) {
        this.type = type;
    }

    /** Returns a new instance of the subclass's own Data. */
    protected abstract Data newData();

    /** Returns the committed datatype. No field can be added afterward. */
    public final synchronized Datatype getType() throws MPIException {
        if (type == null) {
            int[] lengths = new int[fields.size()];
            int[] offsets = new int[fields.size()];
            Datatype[] types = new Datatype[fields.size()];
            for (int i = 0; i < types.length; i++) {
                lengths[i] = fields.get(i).length();
                offsets[i] = fields.get(i).offset();
                types[i] = fields.get(i).type();
            }
            type = Datatype.createStruct(lengths, offsets, types);
            type.commit();
        }
        return type;
    }

    /** Returns the size of one record, in bytes. */
    public final int getExtent() throws MPIException {
        return getType().getExtent();
    }

    /** Returns a view of the first record in a buffer. */
    public final <T extends Data> T getData(ByteBuffer buffer) throws MPIException {
        return view(buffer, 0);
    }

    /** Returns a view of a record in a buffer. */
    public final <T extends Data> T getData(ByteBuffer buffer, int index) throws MPIException {
        return view(buffer, index * getExtent());
    }

    /** Returns a view of the first record in an array. */
    public final <T extends Data> T getData(byte[] array) throws MPIException {
        return getData(array, 0);
    }

    /** Returns a view of a record in an array. */
    public final <T extends Data> T getData(byte[] array, int index) throws MPIException {
        return getData(ByteBuffer.wrap(array).order(ByteOrder.nativeOrder()), index);
    }

    /** Leaves a gap, so that the next field starts at this offset. */
    public final Struct setOffset(int offset) {
        if (offset < nextOffset) {
            throw new IllegalArgumentException(
                    "offset " + offset + " is within the fields, which end at " + nextOffset);
        }
        nextOffset = offset;
        return this;
    }

    /** Adds a byte, and returns its offset. */
    public final int addByte() {
        return addByte(1);
    }

    /** Adds an array of bytes, and returns its offset. */
    public final int addByte(int length) {
        return addData(MPI.BYTE, length);
    }

    /** Adds a char, and returns its offset. */
    public final int addChar() {
        return addChar(1);
    }

    /** Adds an array of chars, and returns its offset. */
    public final int addChar(int length) {
        return addData(MPI.CHAR, length);
    }

    /** Adds a short, and returns its offset. */
    public final int addShort() {
        return addShort(1);
    }

    /** Adds an array of shorts, and returns its offset. */
    public final int addShort(int length) {
        return addData(MPI.SHORT, length);
    }

    /** Adds an int, and returns its offset. */
    public final int addInt() {
        return addInt(1);
    }

    /** Adds an array of ints, and returns its offset. */
    public final int addInt(int length) {
        return addData(MPI.INT, length);
    }

    /** Adds a long, and returns its offset. */
    public final int addLong() {
        return addLong(1);
    }

    /** Adds an array of longs, and returns its offset. */
    public final int addLong(int length) {
        return addData(MPI.LONG, length);
    }

    /** Adds a float, and returns its offset. */
    public final int addFloat() {
        return addFloat(1);
    }

    /** Adds an array of floats, and returns its offset. */
    public final int addFloat(int length) {
        return addData(MPI.FLOAT, length);
    }

    /** Adds a double, and returns its offset. */
    public final int addDouble() {
        return addDouble(1);
    }

    /** Adds an array of doubles, and returns its offset. */
    public final int addDouble(int length) {
        return addData(MPI.DOUBLE, length);
    }

    /** Adds a record of another type, and returns its offset. */
    public final int addStruct(Struct struct) throws MPIException {
        return addStruct(struct, 1);
    }

    /** Adds an array of records, and returns its offset. */
    public final int addStruct(Struct struct, int length) throws MPIException {
        return addData(struct.getType(), length);
    }

    /** Adds an item of a datatype, and returns its offset. */
    public final int addData(Datatype type) throws MPIException {
        return addData(type, 1);
    }

    /** Adds an array of items of a datatype, and returns its offset. */
    public final synchronized int addData(Datatype type, int length) throws MPIException {
        if (this.type != null) {
            throw new IllegalStateException("a Struct takes no more fields once it has been used");
        }
        int offset = nextOffset;
        fields.add(new Field(offset, length, type.retained()));
        nextOffset = Math.toIntExact(offset + length * type.layout().extent());
        return offset;
    }

    private <T extends Data> T view(ByteBuffer buffer, int offset) {
        Data data = newData();
        data.buffer = buffer;
        data.offset = offset;
        return (T) data;
    }

    /** A view of one record. A field is named by the offset that its {@code add} method returned. */
    public abstract class Data {
        private ByteBuffer buffer = UNBOUND;
        private int offset;

        /** For subclasses. */
        public Data() {}

        /** Returns a buffer that starts at this record. */
        public final ByteBuffer getBuffer() {
            return from(0);
        }

        /** Reads a field. */
        protected final byte getByte(int field) {
            return buffer.get(offset + field);
        }

        /** Reads an element of an array field. */
        protected final byte getByte(int field, int index) {
            return getByte(field + index);
        }

        /** Writes a field. */
        protected final void putByte(int field, byte v) {
            buffer.put(offset + field, v);
        }

        /** Writes an element of an array field. */
        protected final void putByte(int field, int index, byte v) {
            putByte(field + index, v);
        }

        /** Reads a field. */
        protected final char getChar(int field) {
            return buffer.getChar(offset + field);
        }

        /** Reads an element of an array field. */
        protected final char getChar(int field, int index) {
            return getChar(field + index * Character.BYTES);
        }

        /** Writes a field. */
        protected final void putChar(int field, char v) {
            buffer.putChar(offset + field, v);
        }

        /** Writes an element of an array field. */
        protected final void putChar(int field, int index, char v) {
            putChar(field + index * Character.BYTES, v);
        }

        /** Reads a field. */
        protected final short getShort(int field) {
            return buffer.getShort(offset + field);
        }

        /** Reads an element of an array field. */
        protected final short getShort(int field, int index) {
            return getShort(field + index * Short.BYTES);
        }

        /** Writes a field. */
        protected final void putShort(int field, short v) {
            buffer.putShort(offset + field, v);
        }

        /** Writes an element of an array field. */
        protected final void putShort(int field, int index, short v) {
            putShort(field + index * Short.BYTES, v);
        }

        /** Reads a field. */
        protected final int getInt(int field) {
            return buffer.getInt(offset + field);
        }

        /** Reads an element of an array field. */
        protected final int getInt(int field, int index) {
            return getInt(field + index * Integer.BYTES);
        }

        /** Writes a field. */
        protected final void putInt(int field, int v) {
            buffer.putInt(offset + field, v);
        }

        /** Writes an element of an array field. */
        protected final void putInt(int field, int index, int v) {
            putInt(field + index * Integer.BYTES, v);
        }

        /** Reads a field. */
        protected final long getLong(int field) {
            return buffer.getLong(offset + field);
        }

        /** Reads an element of an array field. */
        protected final long getLong(int field, int index) {
            return getLong(field + index * Long.BYTES);
        }

        /** Writes a field. */
        protected final void putLong(int field, long v) {
            buffer.putLong(offset + field, v);
        }

        /** Writes an element of an array field. */
        protected final void putLong(int field, int index, long v) {
            putLong(field + index * Long.BYTES, v);
        }

        /** Reads a field. */
        protected final float getFloat(int field) {
            return buffer.getFloat(offset + field);
        }

        /** Reads an element of an array field. */
        protected final float getFloat(int field, int index) {
            return getFloat(field + index * Float.BYTES);
        }

        /** Writes a field. */
        protected final void putFloat(int field, float v) {
            buffer.putFloat(offset + field, v);
        }

        /** Writes an element of an array field. */
        protected final void putFloat(int field, int index, float v) {
            putFloat(field + index * Float.BYTES, v);
        }

        /** Reads a field. */
        protected final double getDouble(int field) {
            return buffer.getDouble(offset + field);
        }

        /** Reads an element of an array field. */
        protected final double getDouble(int field, int index) {
            return getDouble(field + index * Double.BYTES);
        }

        /** Writes a field. */
        protected final void putDouble(int field, double v) {
            buffer.putDouble(offset + field, v);
        }

        /** Writes an element of an array field. */
        protected final void putDouble(int field, int index, double v) {
            putDouble(field + index * Double.BYTES, v);
        }

        /** Returns a view of a field that is a record. */
        protected final <S extends Struct, D extends Data> D getData(S struct, int field) {
            return getData(struct, field, 0);
        }

        /** Returns a view of an element of an array of records. */
        protected final <S extends Struct, D extends Data> D getData(S struct, int field, int index) {
            return ((Struct) struct).view(buffer, offset + field + index * struct.getExtent());
        }

        /** Returns a buffer that starts at a field. */
        protected final ByteBuffer getBuffer(Datatype type, int field) {
            return from(field);
        }

        /** Returns a buffer that starts at an element of an array field. */
        protected final ByteBuffer getBuffer(Datatype type, int field, int index) throws MPIException {
            return from(Math.toIntExact(field + index * type.layout().extent()));
        }

        private ByteBuffer from(int field) {
            return buffer.slice(offset + field, buffer.limit() - offset - field).order(buffer.order());
        }
    }
}
