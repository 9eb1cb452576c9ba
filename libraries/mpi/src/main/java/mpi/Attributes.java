package mpi;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import mpi.internal.comm.MpiSession;
import mpi.internal.data.Serialization;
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

    /** Returns null for any key but those of a communicator's predefined attributes. */
    static @Nullable Integer predefined(int key, MpiSession session) {
        return switch (key) {
            case MPI.TAG_UB -> Integer.MAX_VALUE;
            case MPI.HOST -> MPI.PROC_NULL;
            case MPI.IO -> MPI.ANY_SOURCE;
            case MPI.WTIME_IS_GLOBAL -> 0;
            case MPI.LASTUSEDCODE -> MPI.ERR_LASTCODE;
            case MPI.APPNUM -> Integer.valueOf(session.environment.getOrDefault("OMPI_MCA_orte_app_num", "0"));
            case MPI.UNIVERSE_SIZE ->
                Integer.valueOf(session.environment.getOrDefault("OMPI_UNIVERSE_SIZE", "" + session.world.size()));
            default -> null;
        };
    }

    void set(int key, @Nullable Object value, Comm errors) {
        values.put(checked(key, errors), errors.attempt(() -> Serialization.writeOne(value)));
    }

    /** As in Open MPI, a value stays after its key has been freed, until it is deleted. */
    @Nullable
    Object get(int key, Comm errors) {
        byte[] bytes = values.get(key);
        if (bytes == null) {
            checked(key, errors);
            return null;
        }
        return errors.attempt(() -> Serialization.readOne(bytes));
    }

    void delete(int key, Comm errors) {
        if (values.remove(key) == null) {
            checked(key, errors);
        }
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
