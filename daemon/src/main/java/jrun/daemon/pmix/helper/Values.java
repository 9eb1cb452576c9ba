package jrun.daemon.pmix.helper;

import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import jrun.os.OsText;
import jrun.protocol.Request;
import org.jspecify.annotations.Nullable;

/** The layout of a {@code pmix_value_t}, which is a type and then a union, and the types that jrun uses. */
final class Values {
    static final int BYTES = 32;

    static final short UNDEFINED = 0;
    static final short BOOL = 1;
    static final short STRING = 3;
    static final short SIZE = 4;
    static final short UINT16 = 13;
    static final short UINT32 = 14;
    static final short PROC = 22;
    static final short INFO = 24;
    static final short BYTE_OBJECT = 27;
    static final short DATA_ARRAY = 39;
    static final short RANK = 40;

    static final int UNION_OFFSET = 8;

    /** The types up to this one, strings aside, are numbers and times, which lie whole in the union. */
    private static final short LAST_SCALAR = 20;

    private Values() {}

    /** Text has the type 0, so that other libraries can read it. Empty for a type that holds pointers of its own. */
    static Optional<Request.Datum> read(Pointer value) {
        short type = value.getShort(0);
        if (type == STRING) {
            return Optional.of(new Request.Datum(0, string(value.getPointer(UNION_OFFSET))));
        } else if (type == BYTE_OBJECT) {
            byte[] bytes = copy(value.getPointer(UNION_OFFSET), value.getLong(UNION_OFFSET + Long.BYTES));
            return Optional.of(new Request.Datum(type, bytes));
        }
        return type > UNDEFINED && type <= LAST_SCALAR
                ? Optional.of(new Request.Datum(type, value.getByteArray(UNION_OFFSET, BYTES - UNION_OFFSET)))
                : Optional.empty();
    }

    static byte[] toStruct(Request.Datum datum, Arena arena) {
        ByteBuffer value = ByteBuffer.allocate(BYTES);
        value.order(ByteOrder.nativeOrder()).putShort(datum.type() == 0 ? STRING : (short) datum.type());
        byte[] bytes = datum.bytes();
        value.position(UNION_OFFSET);
        switch (datum.type()) {
            case 0 -> value.putLong(arena.addressOf(Arrays.copyOf(bytes, bytes.length + 1)));
            case BYTE_OBJECT -> value.putLong(arena.addressOf(bytes)).putLong(bytes.length);
            default -> value.put(bytes);
        }
        return value.array();
    }

    static byte[] string(@Nullable Pointer text) {
        return text == null ? new byte[0] : copy(text, text.indexOf(0, (byte) 0));
    }

    /** From an array that ends with a null pointer. */
    static List<String> strings(@Nullable Pointer array) {
        List<String> strings = new ArrayList<>();
        for (Pointer text : array == null ? new Pointer[0] : array.getPointerArray(0)) {
            strings.add(OsText.decode(string(text)));
        }
        return strings;
    }

    static byte[] copy(@Nullable Pointer data, long size) {
        return data == null ? new byte[0] : data.getByteArray(0, Math.toIntExact(size));
    }
}
