package mpi;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import mpi.internal.data.Layout;
import mpi.internal.data.Memory;
import mpi.internal.data.Reduction;
import mpi.internal.data.Region;

/** Shows a user's function its operands as the datatype lays them out, though they travel packed. */
final class UserReduction implements Reduction {
    private static final long MAX_BATCH_BYTES = 64 << 20;

    private final UserFunction function;
    private final boolean commutative;
    private final Datatype type;
    private final Datatype retained;
    private final Layout layout;

    UserReduction(UserFunction function, boolean commutative, Datatype type) {
        this.function = function;
        this.commutative = commutative;
        this.type = type;
        this.retained = type.retained();
        this.layout = type.layout();
    }

    @Override
    public long unitBytes() {
        return layout.size();
    }

    @Override
    public boolean isCommutative() {
        return commutative;
    }

    @Override
    public void apply(Region left, Region right, Region result) {
        long batchBytes = Math.max(1, MAX_BATCH_BYTES / Math.max(1, Math.abs(layout.extent()))) * layout.size();
        for (long done = 0; done < result.size(); done += batchBytes) {
            long bytes = Math.min(batchBytes, result.size() - done);
            int count = (int) (bytes / layout.size());
            ByteBuffer in = newBuffer(count);
            ByteBuffer inOut = newBuffer(count);
            left.slice(done, bytes).copyTo(itemsIn(in, count));
            right.slice(done, bytes).copyTo(itemsIn(inOut, count));
            function.call(in, inOut, count, type.isNull() ? retained : type);
            itemsIn(inOut, count).copyTo(result.slice(done, bytes));
        }
    }

    private ByteBuffer newBuffer(int count) {
        long end = Math.max(count * layout.extent(), Math.max(0, (count - 1) * layout.extent()) + layout.dataEnd());
        return ByteBuffer.allocate(Math.toIntExact(end)).order(ByteOrder.nativeOrder());
    }

    private Region itemsIn(ByteBuffer buffer, int count) {
        return Region.of(Memory.of(buffer), 0, count, layout);
    }
}
