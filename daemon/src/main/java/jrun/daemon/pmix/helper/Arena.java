package jrun.daemon.pmix.helper;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** Memory from {@code malloc} that is freed all at once, or never if libpmix may keep pointers into it. */
final class Arena implements AutoCloseable {
    private final List<Long> addresses = new ArrayList<>();

    static ByteBuffer struct(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
    }

    /** All of it, whatever its position. */
    Pointer copyOf(ByteBuffer struct) {
        byte[] bytes = new byte[struct.capacity()];
        struct.get(0, bytes);
        return copyOf(bytes);
    }

    Pointer copyOf(byte[] bytes) {
        long address = Native.malloc(Math.max(1, bytes.length));
        if (address == 0) {
            throw new LibPmix.Failure("out of memory");
        }
        addresses.add(address);
        Pointer copy = new Pointer(address);
        copy.write(0, bytes, 0, bytes.length);
        return copy;
    }

    long addressOf(byte[] bytes) {
        return Pointer.nativeValue(copyOf(bytes));
    }

    /** For memory that libpmix has taken over. */
    void disown(long address) {
        addresses.remove(Long.valueOf(address));
    }

    @Override
    public void close() {
        addresses.forEach(Native::free);
        addresses.clear();
    }
}
