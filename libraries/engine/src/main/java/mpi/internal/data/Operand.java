package mpi.internal.data;

/** What the built-in operators can work on. */
public enum Operand {
    BYTE(Primitive.BYTE, Shape.INTEGER),
    CHAR(Primitive.CHAR, Shape.INTEGER),
    SHORT(Primitive.SHORT, Shape.INTEGER),
    INT(Primitive.INT, Shape.INTEGER),
    LONG(Primitive.LONG, Shape.INTEGER),
    BOOLEAN(Primitive.BOOLEAN, Shape.TRUTH),
    FLOAT(Primitive.FLOAT, Shape.REAL),
    DOUBLE(Primitive.DOUBLE, Shape.REAL),
    FLOAT_COMPLEX(Primitive.FLOAT, Shape.COMPLEX),
    DOUBLE_COMPLEX(Primitive.DOUBLE, Shape.COMPLEX),
    SHORT_INT(Primitive.SHORT, Shape.INDEXED),
    INT_INT(Primitive.INT, Shape.INDEXED),
    LONG_INT(Primitive.LONG, Shape.INDEXED),
    FLOAT_INT(Primitive.FLOAT, Shape.INDEXED),
    DOUBLE_INT(Primitive.DOUBLE, Shape.INDEXED);

    enum Shape {
        INTEGER,
        TRUTH,
        REAL,
        /** Two values. */
        COMPLEX,
        /** A value and an int. */
        INDEXED
    }

    final Primitive value;
    final Shape shape;

    Operand(Primitive value, Shape shape) {
        this.value = value;
        this.shape = shape;
    }

    /** The type of the arrays that hold such operands. A value with an index is laid out in bytes. */
    public Primitive base() {
        return shape == Shape.INDEXED ? Primitive.BYTE : value;
    }

    public Layout layout() {
        Layout one = Layout.of(value);
        return switch (shape) {
            case INTEGER, TRUTH, REAL -> one;
            case COMPLEX -> Layout.contiguous(2, one);
            case INDEXED ->
                Layout.blocks(
                        new long[] {0, Math.max(value.bytes(), Integer.BYTES)},
                        new Layout[] {one, Layout.of(Primitive.INT)});
        };
    }
}
