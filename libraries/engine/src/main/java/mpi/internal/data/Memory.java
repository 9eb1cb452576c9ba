package mpi.internal.data;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import mpi.internal.Failure;
import org.jspecify.annotations.Nullable;

/**
 * A primitive array or an NIO buffer, addressed as bytes in native order. A buffer's position and limit play no part.
 */
public final class Memory {
    private static final int BOUNCE_BYTES = 4096;
    static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;

    private final Primitive element;
    private final Object storage;
    private final int length;
    private final boolean confined;

    /** What the user gave. */
    private final Object source;

    /** Bytes seen as wider elements, by the ordinal of their type, made when first needed. */
    private @Nullable Buffer @Nullable [] views;

    private Memory(Primitive element, Object array, int length) {
        this(element, array, length, array);
    }

    private Memory(Primitive element, Object storage, int length, Object source) {
        this.source = source;
        this.element = element;
        this.storage = storage;
        this.length = length;
        this.confined = storage instanceof Buffer buffer && Segments.isConfined(buffer);
    }

    /** Returns null for anything but a primitive array, a buffer or a memory segment. */
    public static @Nullable Memory ofNullable(@Nullable Object storage) {
        if (storage instanceof double[] array) {
            return new Memory(Primitive.DOUBLE, array, array.length);
        } else if (storage instanceof int[] array) {
            return new Memory(Primitive.INT, array, array.length);
        } else if (storage instanceof byte[] array) {
            return new Memory(Primitive.BYTE, array, array.length);
        } else if (storage instanceof long[] array) {
            return new Memory(Primitive.LONG, array, array.length);
        } else if (storage instanceof float[] array) {
            return new Memory(Primitive.FLOAT, array, array.length);
        } else if (storage instanceof char[] array) {
            return new Memory(Primitive.CHAR, array, array.length);
        } else if (storage instanceof short[] array) {
            return new Memory(Primitive.SHORT, array, array.length);
        } else if (storage instanceof boolean[] array) {
            return new Memory(Primitive.BOOLEAN, array, array.length);
        } else if (storage instanceof Buffer buffer) {
            // Its owner may move the limit while this is still in use.
            return new Memory(elementOf(buffer), buffer.duplicate().clear(), buffer.capacity(), buffer);
        }
        Buffer segment = storage == null ? null : Segments.asBuffer(storage);
        return segment == null ? null : of(segment);
    }

    public static Memory of(Object storage) {
        Memory memory = ofNullable(storage);
        if (memory == null) {
            throw new IllegalArgumentException(storage.getClass() + " is no primitive array or buffer");
        }
        return memory;
    }

    public static Memory allocate(long bytes) {
        return of(bytes <= MAX_ARRAY_LENGTH ? new byte[(int) bytes] : new long[Math.toIntExact((bytes + 7) / 8)]);
    }

    public long size() {
        return (long) length << element.shift;
    }

    public boolean isReadOnly() {
        return storage instanceof Buffer buffer && buffer.isReadOnly();
    }

    /** Whether only the thread that owns it may touch it. */
    public boolean isConfined() {
        return confined;
    }

    public Object source() {
        return source;
    }

    /** The size of an element of the array or the buffer. */
    public int elementBytes() {
        return element.bytes();
    }

    /** Returns a buffer over some bytes of an array, which are whole elements. */
    Buffer slice(long offset, long bytes) {
        if (offset % element.bytes() != 0) {
            throw Failure.Kind.BUFFER.because("a segment of an array must begin at one of the array's elements");
        }
        Buffer whole = switch (element) {
            case DOUBLE -> DoubleBuffer.wrap((double[]) storage);
            case INT -> IntBuffer.wrap((int[]) storage);
            case LONG -> LongBuffer.wrap((long[]) storage);
            case FLOAT -> FloatBuffer.wrap((float[]) storage);
            case CHAR -> CharBuffer.wrap((char[]) storage);
            case SHORT -> ShortBuffer.wrap((short[]) storage);
            case BYTE, BOOLEAN -> ByteBuffer.wrap((byte[]) storage);
        };
        return whole.slice((int) (offset >> element.shift), (int) (bytes >> element.shift));
    }

    Object storage() {
        return storage;
    }

    /** Copies bytes between memories of any two types, at any alignment. */
    public static void copy(Memory from, long fromOffset, Memory to, long toOffset, int bytes) {
        Primitive unit = from.element == Primitive.BYTE ? to.element : from.element;
        int shift = unit.shift;
        boolean alike = to.element == unit || to.element == Primitive.BYTE;
        if (alike && ((fromOffset | toOffset | bytes) & ((1 << shift) - 1)) == 0) {
            Elements.copy(
                    unit,
                    from.as(unit),
                    (int) (fromOffset >> shift),
                    to.as(unit),
                    (int) (toOffset >> shift),
                    bytes >> shift);
        } else {
            copyThroughBytes(from, fromOffset, to, toOffset, bytes);
        }
    }

    /** Widens each side to whole elements, and keeps the bytes that this adds at the ends of the target. */
    private static void copyThroughBytes(Memory from, long fromOffset, Memory to, long toOffset, int bytes) {
        Memory source = allocate(Math.min(bytes, BOUNCE_BYTES) + 2L * Long.BYTES);
        Memory target = allocate(source.size());
        for (long done = 0; done < bytes; done += BOUNCE_BYTES) {
            int step = (int) Math.min(BOUNCE_BYTES, bytes - done);
            int fromLead = from.load(fromOffset + done, step, source);
            int toLead = to.load(toOffset + done, step, target);
            System.arraycopy(source.storage, fromLead, target.storage, toLead, step);
            copy(target, 0, to, toOffset + done - toLead, to.roundUp(toLead + step));
        }
    }

    /** Loads the elements that hold a range of bytes, and returns where in the bounce buffer the range starts. */
    private int load(long offset, int bytes, Memory bounce) {
        int lead = (int) (offset & (element.bytes() - 1));
        copy(this, offset - lead, bounce, 0, roundUp(lead + bytes));
        return lead;
    }

    private int roundUp(int bytes) {
        return (bytes + element.bytes() - 1) & -element.bytes();
    }

    @SuppressWarnings("EnumOrdinal")
    private Object as(Primitive unit) {
        if (unit == element) {
            return storage;
        }
        if (views == null) {
            views = new Buffer[Primitive.COUNT];
        }
        Buffer view = views[unit.ordinal()];
        if (view == null) {
            view = newView(unit);
            views[unit.ordinal()] = view;
        }
        return view;
    }

    private Buffer newView(Primitive unit) {
        ByteBuffer bytes =
                storage instanceof byte[] array ? ByteBuffer.wrap(array) : ((ByteBuffer) storage).duplicate();
        bytes.clear().order(ByteOrder.nativeOrder());
        return switch (unit) {
            case BYTE, BOOLEAN -> bytes;
            case DOUBLE -> bytes.asDoubleBuffer();
            case INT -> bytes.asIntBuffer();
            case LONG -> bytes.asLongBuffer();
            case FLOAT -> bytes.asFloatBuffer();
            case CHAR -> bytes.asCharBuffer();
            case SHORT -> bytes.asShortBuffer();
        };
    }

    private static Primitive elementOf(Buffer buffer) {
        if (buffer instanceof DoubleBuffer) {
            return Primitive.DOUBLE;
        } else if (buffer instanceof IntBuffer) {
            return Primitive.INT;
        } else if (buffer instanceof ByteBuffer) {
            return Primitive.BYTE;
        } else if (buffer instanceof LongBuffer) {
            return Primitive.LONG;
        } else if (buffer instanceof FloatBuffer) {
            return Primitive.FLOAT;
        } else if (buffer instanceof CharBuffer) {
            return Primitive.CHAR;
        }
        return Primitive.SHORT;
    }
}
