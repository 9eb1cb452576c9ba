package mpi.internal.data;

import java.lang.reflect.Array;

/** Java's primitive types. */
public enum Primitive {
    BYTE(byte.class, 0),
    BOOLEAN(boolean.class, 0),
    CHAR(char.class, 1),
    SHORT(short.class, 1),
    INT(int.class, 2),
    FLOAT(float.class, 2),
    LONG(long.class, 3),
    DOUBLE(double.class, 3);

    static final int COUNT = 8;

    /** The base-2 logarithm of the size in bytes. */
    final int shift;

    private final Class<?> type;

    Primitive(Class<?> type, int shift) {
        this.type = type;
        this.shift = shift;
    }

    public int bytes() {
        return 1 << shift;
    }

    public Class<?> type() {
        return type;
    }

    public Object newArray(int length) {
        return Array.newInstance(type, length);
    }
}
