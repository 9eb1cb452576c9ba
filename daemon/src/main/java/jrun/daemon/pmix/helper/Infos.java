package jrun.daemon.pmix.helper;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jrun.os.OsText;

/**
 * An array of {@code pmix_info_t}, laid out by hand because older releases have no functions for it. Its memory is
 * never freed: the helper makes a few when it starts and one for each death, and libpmix may keep pointers into them.
 */
final class Infos {
    private static final int TYPE_OFFSET = 520;
    private static final int VALUE_OFFSET = 528;
    private static final int INFO_BYTES = 552;
    private static final int DATA_ARRAY_BYTES = 24;
    private static final int MAX_TEXT_BYTES = 1 << 20;

    private static final short BOOL = 1;
    private static final short STRING = 3;
    private static final short UINT16 = 13;
    private static final short UINT32 = 14;
    private static final short PROC = 22;
    private static final short INFO = 24;
    private static final short DATA_ARRAY = 39;
    private static final short RANK = 40;

    private final List<ByteBuffer> entries = new ArrayList<>();

    Infos flag(String key) {
        add(key, BOOL).put((byte) 1);
        return this;
    }

    Infos text(String key, String value) {
        add(key, STRING).putLong(Pointer.nativeValue(allocate(OsText.encode(value + '\0'))));
        return this;
    }

    Infos uint16(String key, int value) {
        add(key, UINT16).putShort((short) value);
        return this;
    }

    Infos uint32(String key, int value) {
        add(key, UINT32).putInt(value);
        return this;
    }

    Infos rank(String key, int value) {
        add(key, RANK).putInt(value);
        return this;
    }

    Infos process(String key, byte[] proc) {
        add(key, PROC).putLong(Pointer.nativeValue(allocate(proc)));
        return this;
    }

    Infos nested(String key, Infos values) {
        ByteBuffer array = struct(DATA_ARRAY_BYTES)
                .putShort(0, INFO)
                .putLong(8, values.count())
                .putLong(16, Pointer.nativeValue(values.toNative()));
        add(key, DATA_ARRAY).putLong(Pointer.nativeValue(allocate(array)));
        return this;
    }

    /** The key of an entry in an array that libpmix has made. */
    static String keyAt(Pointer infos, long index) {
        return infos.getString(index * INFO_BYTES);
    }

    /** Its value, if that is a string. */
    static Optional<byte[]> textAt(Pointer infos, long index) {
        Pointer info = infos.share(index * INFO_BYTES);
        Pointer text = info.getShort(TYPE_OFFSET) == STRING ? info.getPointer(VALUE_OFFSET) : null;
        return text == null
                ? Optional.empty()
                : Optional.of(text.getByteArray(0, (int) Math.min(text.indexOf(0, (byte) 0), MAX_TEXT_BYTES)));
    }

    long count() {
        return entries.size();
    }

    Pointer toNative() {
        ByteBuffer all = struct(entries.size() * INFO_BYTES);
        for (ByteBuffer entry : entries) {
            all.put(entry.clear());
        }
        return allocate(all);
    }

    static Pointer allocate(ByteBuffer struct) {
        byte[] bytes = new byte[struct.capacity()];
        struct.get(0, bytes);
        return allocate(bytes);
    }

    /** A copy from {@code malloc}. */
    static Pointer allocate(byte[] bytes) {
        long address = Native.malloc(Math.max(1, bytes.length));
        if (address == 0) {
            throw new LibPmix.Failure("out of memory");
        }
        Pointer copy = new Pointer(address);
        copy.write(0, bytes, 0, bytes.length);
        return copy;
    }

    static ByteBuffer struct(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
    }

    /** Returns the entry, positioned at its value. */
    private ByteBuffer add(String key, short type) {
        ByteBuffer entry = struct(INFO_BYTES).put(OsText.encode(key)).putShort(TYPE_OFFSET, type);
        entries.add(entry);
        return entry.position(VALUE_OFFSET);
    }
}
