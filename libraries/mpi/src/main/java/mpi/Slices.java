package mpi;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds what lies before a slice, which a datatype with a negative stride may reach in Open MPI's bindings. */
final class Slices {
    private static final ReferenceQueue<Buffer> COLLECTED = new ReferenceQueue<>();

    /** Only for the direct buffers of {@link MPI#slice}, since the JDK does not tell what one was cut from. */
    private static final Map<Key, Cut> DIRECT = new ConcurrentHashMap<>();

    private Slices() {}

    /** A slice begins so many elements into this array or buffer. */
    record Origin(Object whole, int offset) {}

    /** Weak, so that the whole buffer is freed as soon as the program has done with it. */
    private record Cut(WeakReference<Object> whole, int offset) {}

    static Buffer cut(Buffer buffer, int offset) {
        Buffer slice = buffer.duplicate().clear().slice(offset, buffer.capacity() - offset);
        buffer.position(Math.min(offset, buffer.limit()));

        for (Reference<?> gone = COLLECTED.poll(); gone != null; gone = COLLECTED.poll()) {
            DIRECT.remove((Key) gone);
        }
        if (slice.isDirect()) {
            Origin outer = Objects.requireNonNullElse(originOf(buffer), new Origin(buffer, 0));
            DIRECT.put(new Key(slice, COLLECTED), new Cut(new WeakReference<>(outer.whole), outer.offset + offset));
        }
        return slice;
    }

    static @Nullable Origin originOf(Object source) {
        if (!(source instanceof Buffer buffer)) {
            return null;
        }
        if (buffer.hasArray()) {
            return new Origin(buffer.array(), buffer.arrayOffset());
        }
        Cut cut = DIRECT.get(new Key(buffer, null));
        Object whole = cut == null ? null : cut.whole.get();
        return cut == null || whole == null ? null : new Origin(whole, cut.offset);
    }

    /** Buffers themselves are equal if their contents are. */
    private static final class Key extends WeakReference<Buffer> {
        private final int hash;

        Key(Buffer buffer, @Nullable ReferenceQueue<Buffer> queue) {
            super(buffer, queue);
            hash = System.identityHashCode(buffer);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            Buffer own = get();
            return other == this || (own != null && other instanceof Key key && key.refersTo(own));
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }
}
