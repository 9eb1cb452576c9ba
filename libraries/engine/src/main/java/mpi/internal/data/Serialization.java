package mpi.internal.data;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.StreamCorruptedException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import mpi.internal.Failure;
import org.jspecify.annotations.Nullable;

/** Objects as bytes, by Java's serialization. The first 8 bytes say how many there are, so that a probe can tell. */
public final class Serialization {
    private Serialization() {}

    public static byte[] write(List<? extends @Nullable Object> objects) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.writeBytes(Region.wrap(new long[] {objects.size()}).toBytes());
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            for (Object object : objects) {
                out.writeObject(object);
            }
        } catch (IOException e) {
            throw Failure.Kind.ARGUMENT.because("an object must be serializable, with all that it refers to: " + e);
        }
        return bytes.toByteArray();
    }

    public static byte[] writeOne(@Nullable Object object) {
        return write(Collections.singletonList(object));
    }

    public static List<@Nullable Object> read(byte[] bytes) {
        ByteArrayInputStream rest = new ByteArrayInputStream(bytes, Long.BYTES, bytes.length);
        try (ObjectInputStream in = new CallersInput(rest)) {
            List<@Nullable Object> objects = new ArrayList<>();
            for (long left = Region.wrap(bytes).slice(0, Long.BYTES).toLongs()[0]; left > 0; left--) {
                objects.add(in.readObject());
            }
            return objects;
        } catch (StreamCorruptedException | EOFException e) {
            throw Failure.Kind.ARGUMENT.because(
                    "objects were expected, but " + bytes.length + " bytes of other data came");
        } catch (IOException | ClassNotFoundException e) {
            throw Failure.Kind.OTHER.because("an object cannot be read back: " + e);
        }
    }

    public static @Nullable Object readOne(byte[] bytes) {
        List<@Nullable Object> objects = read(bytes);
        if (objects.size() != 1) {
            throw Failure.Kind.ARGUMENT.because("one object was expected, but " + objects.size() + " came");
        }
        return objects.get(0);
    }

    /** The JDK would look in this class's loader, which does not see a program that runs from source or in a test. */
    private static final class CallersInput extends ObjectInputStream {
        private final Set<ClassLoader> loaders = new LinkedHashSet<>();

        CallersInput(InputStream in) throws IOException {
            super(in);
        }

        @Override
        protected Class<?> resolveClass(ObjectStreamClass description) throws IOException, ClassNotFoundException {
            if (loaders.isEmpty()) {
                StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                        .forEach(frame -> {
                            ClassLoader loader = frame.getDeclaringClass().getClassLoader();
                            if (loader != null && !frame.getClassName().startsWith("mpi.")) {
                                loaders.add(loader);
                            }
                        });
                loaders.add(Thread.currentThread().getContextClassLoader());
            }
            for (ClassLoader loader : loaders) {
                try {
                    return Class.forName(description.getName(), false, loader);
                } catch (ClassNotFoundException e) {
                    // A caller further out may have it.
                }
            }
            return super.resolveClass(description);
        }
    }
}
