package mpi;

/** Gives access to items of {@link MPI#FLOAT_INT}: a float and its index. Use {@link MPI#floatInt}. */
public final class FloatInt extends Struct {
    private static final int INDEX_AT = 4;

    FloatInt(Datatype type) {
        super(type);
    }

    @Override
    protected FloatInt.Data newData() {
        return new FloatInt.Data();
    }

    /** One pair. */
    public final class Data extends Struct.Data {
        /** For {@link Struct#getData}. */
        public Data() {}

        /** Returns the value. */
        public float getValue() {
            return getFloat(0);
        }

        /** Sets the value. */
        public void putValue(float v) {
            putFloat(0, v);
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
