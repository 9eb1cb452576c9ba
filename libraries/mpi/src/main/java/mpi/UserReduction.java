package mpi;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import mpi.internal.data.FunctionReduction;

/** A {@link UserFunction} on one datatype, which the application may free while the reduction is under way. */
final class UserReduction extends FunctionReduction {
    private final UserFunction function;
    private final Datatype type;
    private final Datatype retained;

    UserReduction(UserFunction function, boolean commutative, Datatype type) {
        super(type.layout(), commutative);
        this.function = function;
        this.type = type;
        this.retained = type.retained();
    }

    @Override
    protected Object allocate(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
    }

    @Override
    protected void call(Object in, Object inOut, int count) {
        function.call((ByteBuffer) in, (ByteBuffer) inOut, count, type.isNull() ? retained : type);
    }
}
