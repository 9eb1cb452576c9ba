package mpi;

/** Gives access to items of {@link MPI#DOUBLE_INT}: a double and its index. Use {@link MPI#doubleInt}. */
public final class DoubleInt extends Struct {
    private static final int INDEX_AT = 8;

    DoubleInt(Datatype type) {
        super(type);
    }

    @Override
    protected DoubleInt.Data newData() {
        return new DoubleInt.Data();
    }

    /** One pair. */
    public final class Data extends Struct.Data {
        /** For {@link Struct#getData}. */
        public Data() {}

        /** Returns the value. */
        public double getValue() {
            return getDouble(0);
        }

        /** Sets the value. */
        public void putValue(double v) {
            putDouble(0, v);
        }

        /** Returns the index. */
        public int getIndex() {
            return getInt(INDEX_AT);
        }

        /** Sets the index. */
        public void putIndex(int v) {
            putInt(INDEX_AT, v);
        }
    }
}
