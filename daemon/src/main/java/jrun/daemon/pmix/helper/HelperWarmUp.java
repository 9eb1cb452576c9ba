package jrun.daemon.pmix.helper;

import com.sun.jna.CallbackReference;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/**
 * For {@code class-data.bash}: loads what the helper loads, with no need for libpmix, and unpacks JNA's own library
 * into the working directory, which saves each helper from opening the jar.
 */
final class HelperWarmUp {
    private HelperWarmUp() {}

    public static void main(String[] arguments) throws IOException {
        String packed = "/com/sun/jna/" + Platform.RESOURCE_PREFIX + "/libjnidispatch.so";
        try (InputStream in = Objects.requireNonNull(Native.class.getResourceAsStream(packed), packed)) {
            Files.copy(in, Path.of("libjnidispatch.so"));
        }
        System.setProperty("jrun.archives", Path.of("").toAbsolutePath().toString());
        HelperMain.prepareJna(".");
        Upcalls.Release callback = loan -> {};
        try (Arena arena = new Arena()) {
            NativeLibrary.getProcess().getFunction("strlen").invokeInt(new Object[] {arena.copyOf(new byte[1])});
            Questions.callBack(CallbackReference.getFunctionPointer(callback), 0L);
        } finally {
            Reference.reachabilityFence(callback);
        }
    }
}
