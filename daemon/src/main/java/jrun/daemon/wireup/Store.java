package jrun.daemon.wireup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import jrun.protocol.ProcessId;
import jrun.rml.Rml;

/**
 * A node's copy of the keys and values that one job's ranks may read. An entry travels as its owner's job and rank, the
 * lengths of key and value, and then both, so the nodes' entries can simply be put back to back.
 */
final class Store {
    /** Stands for a rank in the owner of keys that are no single rank's. */
    static final int WHOLE_JOB = -1;

    /** Stands for a rank in what travels like an entry, and is not kept. */
    private static final int ATTACHMENT = -2;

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

    /**
     * Writes the entries of these ranks, and those of the whole job, that came after so many puts.
     *
     * @param toAll whether they go to all of the job's nodes
     */
    void export(long putsBefore, BitSet ranks, boolean toAll, ByteArrayOutputStream to) {
        for (Entry entry : List.copyOf(local.tailMap(putsBefore, false).values())) {
            boolean shared = entry.owner.rank() == WHOLE_JOB;
            if (shared || ranks.get(entry.owner.rank())) {
                write(entry, to);
            }
            if (shared && toAll) {
                // Another node may put the same key later, and then that value holds here too.
                forget(slot(entry.owner, entry.key));
            }
        }
    }

    static void attach(byte[] attachment, ByteArrayOutputStream to) {
        write(new Entry(new ProcessId(0, ATTACHMENT), "", attachment), to);
    }

    /** Returns the attachments among them. */
    List<byte[]> publish(byte[] entries) {
        List<byte[]> attachments = new ArrayList<>();
        for (ByteBuffer in = ByteBuffer.wrap(entries); in.hasRemaining(); ) {
            ProcessId owner = new ProcessId(in.getInt(), in.getInt());
            byte[] name = new byte[in.getInt()];
            byte[] value = new byte[in.getInt()];
            in.get(name).get(value);
            if (owner.rank() == ATTACHMENT) {
                attachments.add(value);
                continue;
            }
            byte[] old = published.put(slot(owner, new String(name, UTF_8)), value);
            publishedBytes += old == null ? OVERHEAD_BYTES + name.length + value.length : value.length - old.length;
        }
        return attachments;
    }

    boolean isOverLimit() {
        return Math.max(publishedBytes, localBytes) > Rml.MAX_GATHERED_BYTES;
    }

    private static void write(Entry entry, ByteArrayOutputStream to) {
        byte[] name = entry.key.getBytes(UTF_8);
        to.writeBytes(ByteBuffer.allocate(4 * Integer.BYTES)
                .putInt(entry.owner.job())
                .putInt(entry.owner.rank())
                .putInt(name.length)
                .putInt(entry.value.length)
                .array());
        to.writeBytes(name);
        to.writeBytes(entry.value);
    }

    private void forget(String slot) {
        Entry old = local.remove(Objects.requireNonNullElse(latestPuts.remove(slot), 0L));
        localBytes -= old == null ? 0 : old.cost();
    }

    private static String slot(ProcessId owner, String key) {
        return owner.job() + " " + owner.rank() + " " + key;
    }
}
