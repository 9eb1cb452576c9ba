package jrun.daemon.pmix.helper;

import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import jrun.os.OsText;

/** An array of {@code pmix_info_t}, laid out by hand because older releases have no functions for it. */
final class Infos {
    static final int VALUE_OFFSET = 520;
    static final int INFO_BYTES = VALUE_OFFSET + Values.BYTES;

    private static final int DATA_ARRAY_BYTES = 24;

    private final Arena arena;
    private final List<ByteBuffer> entries = new ArrayList<>();

    Infos(Arena arena) {
        this.arena = arena;
    }

    Infos flag(String key) {
        add(key, Values.BOOL).put((byte) 1);
        return this;
    }

    Infos text(String key, String value) {
        add(key, Values.STRING).putLong(arena.addressOf(OsText.encode(value + '\0')));
        return this;
    }

    Infos bytes(String key, byte[] value) {
        add(key, Values.BYTE_OBJECT).putLong(arena.addressOf(value)).putLong(value.length);
        return this;
    }

    Infos uint16(String key, int value) {
        add(key, Values.UINT16).putShort((short) value);
        return this;
    }

    Infos uint32(String key, int value) {
        add(key, Values.UINT32).putInt(value);
        return this;
    }

    Infos size(String key, long value) {
        add(key, Values.SIZE).putLong(value);
        return this;
    }

    Infos rank(String key, int value) {
        add(key, Values.RANK).putInt(value);
        return this;
    }

    Infos process(String key, Proc proc) {
        add(key, Values.PROC).putLong(arena.addressOf(proc.toStruct()));
        return this;
    }

    Infos processes(String key, List<Proc> procs) {
        ByteBuffer all = Arena.struct(procs.size() * Proc.BYTES);
        procs.forEach(proc -> all.put(proc.toStruct()));
        return array(key, Values.PROC, procs.size(), arena.copyOf(all));
    }

    Infos nested(String key, Infos values) {
        return array(key, Values.INFO, values.count(), values.toNative());
    }

    long count() {
        return entries.size();
    }

    Pointer toNative() {
        ByteBuffer all = Arena.struct(entries.size() * INFO_BYTES);
        entries.forEach(entry -> all.put(entry.clear()));
        return arena.copyOf(all);
    }

    /** Frees it all, but for the byte objects that libpmix has taken out of {@code array}, which it has made null. */
    void release(Pointer array) {
        for (int i = 0; i < entries.size(); i++) {
            int pointerAt = VALUE_OFFSET + Values.UNION_OFFSET;
            if (entries.get(i).getShort(VALUE_OFFSET) == Values.BYTE_OBJECT
                    && array.getLong((long) i * INFO_BYTES + pointerAt) == 0) {
                arena.disown(entries.get(i).getLong(pointerAt));
            }
        }
        arena.close();
    }

    private Infos array(String key, short type, long count, Pointer elements) {
        ByteBuffer array = Arena.struct(DATA_ARRAY_BYTES)
                .putShort(0, type)
                .putLong(8, count)
                .putLong(16, Pointer.nativeValue(elements));
        add(key, Values.DATA_ARRAY).putLong(Pointer.nativeValue(arena.copyOf(array)));
        return this;
    }

    /** Returns the entry, positioned at its value. */
    private ByteBuffer add(String key, short type) {
        ByteBuffer entry = Arena.struct(INFO_BYTES).put(OsText.encode(key)).putShort(VALUE_OFFSET, type);
        entries.add(entry);
        return entry.position(VALUE_OFFSET + Values.UNION_OFFSET);
    }
}
