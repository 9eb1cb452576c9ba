package mpi;

/** Gives access to items of {@link MPI#SHORT_INT}: a short and its index. Use {@link MPI#shortInt}. */
public final class ShortInt extends Struct {
    private static final int INDEX_AT = 4;

    ShortInt(Datatype type) {
        super(type);
    }

    @Override
    protected ShortInt.Data newData() {
        return new ShortInt.Data();
    }

    /** One pair. */
    public final class Data extends Struct.Data {
        /** For {@link Struct#getData}. */
        public Data() {}

        /** Returns the value. */
        public short getValue() {
            return getShort(0);
        }

        /** Sets the value. */
        public void putValue(short v) {
            putShort(0, v);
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
