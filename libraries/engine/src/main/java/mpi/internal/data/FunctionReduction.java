package mpi.internal.data;

/** Shows a user's function its operands as their datatype lays them out, though they travel packed. */
public abstract class FunctionReduction implements Reduction {
    private static final long MAX_BATCH_BYTES = 64 << 20;

    private final Layout layout;
    private final boolean commutative;

    protected FunctionReduction(Layout layout, boolean commutative) {
        this.layout = layout;
        this.commutative = commutative;
    }

    /** Returns an array or a buffer of the kind that the function takes. */
    protected abstract Object allocate(int bytes);

    protected abstract void call(Object in, Object inOut, int count);

    @Override
    public final long unitBytes() {
        return layout.size();
    }

    @Override
    public final boolean isCommutative() {
        return commutative;
    }

    @Override
    public final void apply(Region left, Region right, Region result) {
        long batchBytes = Math.max(1, MAX_BATCH_BYTES / Math.max(1, Math.abs(layout.extent()))) * layout.size();
        for (long done = 0; done < result.size(); done += batchBytes) {
            long bytes = Math.min(batchBytes, result.size() - done);
            int count = (int) (bytes / layout.size());
            long end = Math.max(count * layout.extent(), Math.max(0, (count - 1) * layout.extent()) + layout.dataEnd());
            Object in = allocate(Math.toIntExact(end));
            Object inOut = allocate(Math.toIntExact(end));
            left.slice(done, bytes).copyTo(itemsIn(in, count));
            right.slice(done, bytes).copyTo(itemsIn(inOut, count));
            call(in, inOut, count);
            itemsIn(inOut, count).copyTo(result.slice(done, bytes));
        }
    }

    @Override
    public String toString() {
        return "a user's operation";
    }

    private Region itemsIn(Object storage, int count) {
        return Region.of(Memory.of(storage), 0, count, layout);
    }
}
