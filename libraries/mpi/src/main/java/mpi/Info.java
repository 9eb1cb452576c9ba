package mpi;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keys and values, in the order in which they were first set. Only a spawn takes any of them as a hint. */
public final class Info implements Freeable, Cloneable {
    private @Nullable Map<String, String> entries = new LinkedHashMap<>();

    /** Makes an empty Info. */
    public Info() throws MPIException {}

    static Info newNull() {
        Info info = new Info();
        info.entries = null;
        return info;
    }

    /** Adds a key, or changes its value. */
    public synchronized void set(String key, String value) throws MPIException {
        if (key.isEmpty() || key.length() > MPI.MAX_INFO_KEY) {
            throw MPI.error(MPI.ERR_INFO_KEY, "a key must have 1 to " + MPI.MAX_INFO_KEY + " characters");
        }
        if (value.length() > MPI.MAX_INFO_VAL) {
            throw MPI.error(MPI.ERR_INFO_VALUE, "a value may have at most " + MPI.MAX_INFO_VAL + " characters");
        }
        put(key, value);
    }

    /** Returns a key's value, or null if it has none. */
    public synchronized @Nullable String get(String key) throws MPIException {
        return entries().get(key);
    }

    /** Removes a key, which must be there. */
    public synchronized void delete(String key) throws MPIException {
        if (entries().remove(key) == null) {
            throw MPI.error(MPI.ERR_INFO_NOKEY, "the Info has no key '" + key + "'");
        }
    }

    /** Returns the number of keys. */
    public synchronized int size() throws MPIException {
        return entries().size();
    }

    /** Returns a key by its place, from 0. */
    public synchronized String getKey(int i) throws MPIException {
        if (i < 0 || i >= size()) {
            throw MPI.error(MPI.ERR_ARG, "there is no key " + i + " in an Info of " + size());
        }
        return new ArrayList<>(entries().keySet()).get(i);
    }

    /** Returns a copy. */
    public Info dup() throws MPIException {
        Info copy = new Info();
        copy.entries = snapshot();
        return copy;
    }

    /** The same as {@link #dup}. */
    @Override
    public Info clone() {
        return dup();
    }

    @Override
    public synchronized void free() throws MPIException {
        entries();
        entries = null;
    }

    /** Returns whether this is {@link MPI#INFO_NULL}, or has been freed. */
    public synchronized boolean isNull() {
        return entries == null;
    }

    synchronized void put(String key, String value) {
        entries().put(key, value);
    }

    void putAll(@Nullable Info other) {
        if (other != null && !other.isNull()) {
            for (Map.Entry<String, String> entry : other.snapshot().entrySet()) {
                put(entry.getKey(), entry.getValue());
            }
        }
    }

    synchronized Map<String, String> snapshot() {
        return new LinkedHashMap<>(entries());
    }

    private Map<String, String> entries() {
        if (entries == null) {
            throw MPI.error(MPI.ERR_INFO, "the Info is null or freed");
        }
        return entries;
    }
}
