package mpi.internal.data;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.Buffer;
import java.util.Objects;
import java.util.Optional;
import mpi.internal.Failure;
import org.jspecify.annotations.Nullable;

/** What jrun needs of {@code java.lang.foreign}, which it is not compiled against. */
final class Segments {
    /** Java 21 has the calls as a preview, which reflection may use. */
    static final boolean EXIST = Runtime.version().feature() >= 21;

    private Segments() {}

    /** Whether only one thread may touch the buffer, as with the memory of a confined arena. */
    static boolean isConfined(Buffer buffer) {
        return EXIST
                && buffer.isDirect()
                && !(boolean) call(Calls.IS_ACCESSIBLE_BY, call(Calls.OF_BUFFER, null, buffer), Calls.STRANGER);
    }

    /** Returns a buffer over the same memory, or null if the object is no segment. */
    static @Nullable Buffer asBuffer(Object object) {
        if (!EXIST || !Calls.SEGMENT.isInstance(object)) {
            return null;
        }
        long bytes = (long) call(Calls.BYTE_SIZE, object);
        Object array = ((Optional<?>) call(Calls.HEAP_BASE, object)).orElse(null);
        if (array == null || array instanceof byte[]) {
            Object reachable = call(Calls.AS_SLICE, object, 0L, Math.min(bytes, Memory.MAX_ARRAY_LENGTH));
            return (Buffer) call(Calls.AS_BYTE_BUFFER, reachable);
        }
        return Memory.of(array).slice((long) call(Calls.ADDRESS, object), bytes);
    }

    private static Object call(Method method, @Nullable Object target, Object... arguments) {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw Failure.Kind.BUFFER.because("the memory segment cannot be used: " + e.getCause());
        } catch (IllegalAccessException e) {
            throw new LinkageError(method.toString(), e);
        }
    }

    /** Loaded only when first needed. */
    private static final class Calls {
        static final Class<?> SEGMENT =
                Objects.requireNonNull(Class.forName(Object.class.getModule(), "java.lang.foreign.MemorySegment"));
        static final Method OF_BUFFER = method("ofBuffer", Buffer.class);
        static final Method IS_ACCESSIBLE_BY = method("isAccessibleBy", Thread.class);
        static final Method BYTE_SIZE = method("byteSize");
        static final Method HEAP_BASE = method("heapBase");
        static final Method ADDRESS = method("address");
        static final Method AS_SLICE = method("asSlice", long.class, long.class);
        static final Method AS_BYTE_BUFFER = method("asByteBuffer");
        static final Thread STRANGER = new Thread("never started");

        private static Method method(String name, Class<?>... parameters) {
            try {
                return SEGMENT.getMethod(name, parameters);
            } catch (NoSuchMethodException e) {
                throw new LinkageError("MemorySegment has no " + name, e);
            }
        }
    }
}
