package mpi;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The values cached on a communicator or a datatype. They are kept serialized, so each get returns a new copy. */
final class Attributes {
    /** Above the predefined keys. */
    private static final AtomicInteger NEXT_KEY = new AtomicInteger(16);

    private static final Set<Integer> LIVE_KEYS = ConcurrentHashMap.newKeySet();

    private final Map<Integer, byte[]> values = new ConcurrentHashMap<>();

    static int createKey() {
        int key = NEXT_KEY.getAndIncrement();
        LIVE_KEYS.add(key);
        return key;
    }

    static void freeKey(int key) {
        LIVE_KEYS.remove(checked(key, MPI.COMM_WORLD));
    }

    void set(int key, @Nullable Object value, Comm errors) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        } catch (IOException e) {
            throw errors.error(MPI.ERR_ARG, "an attribute must be serializable: " + e);
        }
        values.put(checked(key, errors), bytes.toByteArray());
    }

    @Nullable
    Object get(int key, Comm errors) {
        byte[] bytes = values.get(checked(key, errors));
        if (bytes == null) {
            return null;
        }
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
            return in.readObject();
        } catch (IOException | ClassNotFoundException e) {
            throw errors.error(MPI.ERR_OTHER, "an attribute cannot be read back: " + e);
        }
    }

    void delete(int key, Comm errors) {
        values.remove(checked(key, errors));
    }

    void copyTo(Attributes other) {
        other.values.putAll(values);
    }

    private static int checked(int key, Comm errors) {
        if (!LIVE_KEYS.contains(key)) {
            throw errors.error(MPI.ERR_KEYVAL, key + " is no key from createKeyval, or has been freed");
        }
        return key;
    }
}
