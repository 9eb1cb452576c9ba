package mpi.internal.data;

/** Java's primitive types. */
public enum Primitive {
    BYTE(0),
    BOOLEAN(0),
    CHAR(1),
    SHORT(1),
    INT(2),
    FLOAT(2),
    LONG(3),
    DOUBLE(3);

    static final int COUNT = 8;

    /** The base-2 logarithm of the size in bytes. */
    final int shift;

    Primitive(int shift) {
        this.shift = shift;
    }

    public int bytes() {
        return 1 << shift;
    }

    public Object newArray(int length) {
        return switch (this) {
            case BYTE -> new byte[length];
            case BOOLEAN -> new boolean[length];
            case CHAR -> new char[length];
            case SHORT -> new short[length];
            case INT -> new int[length];
            case FLOAT -> new float[length];
            case LONG -> new long[length];
            case DOUBLE -> new double[length];
        };
    }
}
