package jrun.daemon.pmix.helper;

import com.sun.jna.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jrun.os.OsText;
import jrun.protocol.Request;
import org.jspecify.annotations.Nullable;

/** One {@code pmix_info_t} of an array that libpmix has made. It does not outlast the call that brought it. */
record Info(String key, Pointer value) {
    static List<Info> all(@Nullable Pointer infos, long count) {
        List<Info> all = new ArrayList<>();
        for (long i = 0; infos != null && i < count; i++) {
            Pointer info = infos.share(i * Infos.INFO_BYTES);
            all.add(new Info(OsText.decode(Values.string(info)), info.share(Infos.VALUE_OFFSET)));
        }
        return all;
    }

    static Optional<Info> find(List<Info> infos, String key) {
        return infos.stream().filter(info -> info.key.equals(key)).findFirst();
    }

    /** A flag that is given without a value is on. Any other type than these two is no flag. */
    boolean isOn() {
        return type() != Values.BOOL || value.getByte(Values.UNION_OFFSET) != 0;
    }

    boolean isFlag() {
        return type() == Values.BOOL || type() == Values.UNDEFINED;
    }

    /** For the enumerations that take one byte. */
    int code() {
        return value.getByte(Values.UNION_OFFSET);
    }

    int number() {
        return value.getInt(Values.UNION_OFFSET);
    }

    /** Empty unless it is a string. */
    Optional<byte[]> text() {
        return type() == Values.STRING ? Values.read(value).map(Request.Datum::bytes) : Optional.empty();
    }

    private short type() {
        return value.getShort(0);
    }
}
