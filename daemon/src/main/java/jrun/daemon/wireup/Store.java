package jrun.daemon.wireup;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import jrun.rml.Rml;

/**
 * A node's copy of the job's keys and values. An entry travels as its owner, the lengths of key and value, and then
 * both, so the nodes' entries can simply be put back to back.
 */
final class Store {
    static final int MAX_BYTES = Rml.MAX_GATHERED_BYTES;

    /** What an entry costs in memory beyond its key and value, so that tiny ones are bounded too. */
    private static final int OVERHEAD_BYTES = 64;

    private final Map<String, byte[]> published = new HashMap<>();
    private final Map<String, byte[]> unpublished = new HashMap<>();
    private ByteArrayOutputStream outgoing = new ByteArrayOutputStream();
    private long publishedBytes;
    private long unpublishedBytes;

    void put(int owner, String key, byte[] value) {
        byte[] name = key.getBytes(StandardCharsets.UTF_8);
        outgoing.writeBytes(ByteBuffer.allocate(3 * Integer.BYTES)
                .putInt(owner)
                .putInt(name.length)
                .putInt(value.length)
                .array());
        outgoing.writeBytes(name);
        outgoing.writeBytes(value);
        unpublished.put(slot(owner, key), value);
        unpublishedBytes += OVERHEAD_BYTES + name.length + value.length;
    }

    /** @param evenUnpublished whether a value put on this node since the last fence counts */
    Optional<byte[]> get(int owner, String key, boolean evenUnpublished) {
        byte[] fresh = evenUnpublished ? unpublished.get(slot(owner, key)) : null;
        return Optional.ofNullable(fresh != null ? fresh : published.get(slot(owner, key)));
    }

    /** The entries put since the last call. */
    byte[] takeOutgoing() {
        byte[] entries = outgoing.toByteArray();
        outgoing = new ByteArrayOutputStream();
        unpublishedBytes = 0;
        return entries;
    }

    void publish(byte[] entries) {
        for (ByteBuffer in = ByteBuffer.wrap(entries); in.hasRemaining(); ) {
            int owner = in.getInt();
            byte[] name = new byte[in.getInt()];
            byte[] value = new byte[in.getInt()];
            in.get(name).get(value);
            byte[] old = published.put(slot(owner, new String(name, StandardCharsets.UTF_8)), value);
            publishedBytes += old == null ? OVERHEAD_BYTES + name.length + value.length : value.length - old.length;
        }
        if (outgoing.size() == 0) {
            unpublished.clear();
        }
    }

    boolean isOverLimit() {
        return publishedBytes > MAX_BYTES || unpublishedBytes > MAX_BYTES;
    }

    private static String slot(int owner, String key) {
        return owner + " " + key;
    }
}
