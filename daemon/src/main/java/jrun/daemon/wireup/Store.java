package jrun.daemon.wireup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import jrun.protocol.ProcessId;
import jrun.rml.Rml;

/**
 * A node's copy of the keys and values that one job's ranks may read. An entry travels as its owner's job and rank, the
 * lengths of key and value, and then both, so the nodes' entries can simply be put back to back.
 */
final class Store {
    /** Stands for a rank in the owner of keys that are no single rank's. */
    static final int WHOLE_JOB = -1;

    /** What an entry costs in memory beyond its key and value, so that tiny ones are bounded too. */
    private static final int OVERHEAD_BYTES = 64;

    private final Map<String, byte[]> published = new HashMap<>();

    /** What was put on this node, by the number of the put. Each set of processes may need it in its next fence. */
    private final NavigableMap<Long, Entry> local = new TreeMap<>();

    private final Map<String, Long> latestPuts = new HashMap<>();
    private long puts;
    private long publishedBytes;
    private long localBytes;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Entry(ProcessId owner, String key, byte[] value) {
        long cost() {
            return (long) OVERHEAD_BYTES + key.length() + value.length;
        }
    }

    void put(ProcessId owner, String key, byte[] value) {
        forget(slot(owner, key));
        Entry entry = new Entry(owner, key, value);
        local.put(++puts, entry);
        latestPuts.put(slot(owner, key), puts);
        localBytes += entry.cost();
    }

    long puts() {
        return puts;
    }

    /** @param evenUnpublished whether a value put on this node since the last fence counts */
    Optional<byte[]> get(ProcessId owner, String key, boolean evenUnpublished) {
        Entry own = evenUnpublished ? local.get(latestPuts.getOrDefault(slot(owner, key), 0L)) : null;
        return Optional.ofNullable(own != null ? own.value : published.get(slot(owner, key)));
    }

    /** Writes the entries of these owners that came after so many puts. */
    void export(long putsBefore, IntPredicate owners, ByteArrayOutputStream to) {
        for (Entry entry : List.copyOf(local.tailMap(putsBefore, false).values())) {
            if (owners.test(entry.owner.rank())) {
                byte[] name = entry.key.getBytes(UTF_8);
                to.writeBytes(ByteBuffer.allocate(4 * Integer.BYTES)
                        .putInt(entry.owner.job())
                        .putInt(entry.owner.rank())
                        .putInt(name.length)
                        .putInt(entry.value.length)
                        .array());
                to.writeBytes(name);
                to.writeBytes(entry.value);
                if (entry.owner.rank() == WHOLE_JOB) {
                    // Another node may put the same key later, and then that value holds here too.
                    forget(slot(entry.owner, entry.key));
                }
            }
        }
    }

    void publish(byte[] entries) {
        for (ByteBuffer in = ByteBuffer.wrap(entries); in.hasRemaining(); ) {
            ProcessId owner = new ProcessId(in.getInt(), in.getInt());
            byte[] name = new byte[in.getInt()];
            byte[] value = new byte[in.getInt()];
            in.get(name).get(value);
            byte[] old = published.put(slot(owner, new String(name, UTF_8)), value);
            publishedBytes += old == null ? OVERHEAD_BYTES + name.length + value.length : value.length - old.length;
        }
    }

    boolean isOverLimit() {
        return Math.max(publishedBytes, localBytes) > Rml.MAX_GATHERED_BYTES;
    }

    private void forget(String slot) {
        Entry old = local.remove(Objects.requireNonNullElse(latestPuts.remove(slot), 0L));
        localBytes -= old == null ? 0 : old.cost();
    }

    private static String slot(ProcessId owner, String key) {
        return owner.job() + " " + owner.rank() + " " + key;
    }
}
