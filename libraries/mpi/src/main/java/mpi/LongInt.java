package mpi;

/** Gives access to items of {@link MPI#LONG_INT}: a long and its index. Use {@link MPI#longInt}. */
public final class LongInt extends Struct {
    private static final int INDEX_AT = 8;

    LongInt(Datatype type) {
        super(type);
    }

    @Override
    protected LongInt.Data newData() {
        return new LongInt.Data();
    }

    /** One pair. */
    public final class Data extends Struct.Data {
        /** For {@link Struct#getData}. */
        public Data() {}

        /** Returns the value. */
        public long getValue() {
            return getLong(0);
        }

        /** Sets the value. */
        public void putValue(long v) {
            putLong(0, v);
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
