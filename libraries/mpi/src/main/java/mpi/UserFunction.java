package mpi;

import java.nio.ByteBuffer;
import mpi.internal.data.Primitive;
import mpi.internal.data.Region;

/**
 * The function of a user's {@link Op}. Override either method, to set each item of the second argument to {@code first
 * op second}. A long reduction may call it on parts of the data.
 */
public abstract class UserFunction {
    /** For subclasses. */
    public UserFunction() {}

    /** Combines {@code count} items in two arrays of the datatype's base type, such as {@code double[]}. */
    public void call(Object inVec, Object inOutVec, int count, Datatype datatype) throws MPIException {
        throw new UnsupportedOperationException(getClass().getName() + " must override one of the call methods");
    }

    /** Combines {@code count} items in two buffers of native order. Unless overridden, it calls the other method. */
    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype) throws MPIException {
        Object first = toArray(in, datatype.base());
        Object second = toArray(inOut, datatype.base());
        call(first, second, count, datatype);
        Region.wrap(second).copyTo(Region.wrap(inOut));
    }

    private static Object toArray(ByteBuffer buffer, Primitive base) {
        Object array = base.newArray(buffer.capacity() / base.bytes());
        Region elements = Region.wrap(array);
        Region.wrap(buffer).slice(0, elements.size()).copyTo(elements);
        return array;
    }
}
