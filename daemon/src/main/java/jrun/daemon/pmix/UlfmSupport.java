package jrun.daemon.pmix;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Optional;
import jrun.os.OsText;

/** Whether the ranks' Open MPI has ULFM. It does not tell its launcher, and ignores the setting if it has none. */
final class UlfmSupport {
    /** Only a build with ULFM exports this, whatever its release. */
    private static final String SYMBOL = "ompi_ftmpi_enabled";

    private static final int READ_BYTES = 64 << 10;

    private UlfmSupport() {}

    /** A library that cannot be seen is taken on trust. If it has no ULFM, it aborts when it hears of a death. */
    static Optional<String> refusalOf(String namespace) {
        return LoadedLibrary.find(namespace, "libmpi")
                .map(LoadedLibrary::file)
                .filter(UlfmSupport::lacksSymbol)
                .map(file -> "--with-ft ulfm needs Open MPI 5, built with fault tolerance, and the ranks use " + file
                        + ", which has none; --max-restarts works with any library");
    }

    private static boolean lacksSymbol(String file) {
        try (InputStream in = Files.newInputStream(OsText.path(file))) {
            String text = "";
            for (byte[] next = in.readNBytes(READ_BYTES); next.length > 0; next = in.readNBytes(READ_BYTES)) {
                text = text.substring(Math.max(0, text.length() - SYMBOL.length()))
                        + new String(next, StandardCharsets.ISO_8859_1);
                if (text.contains(SYMBOL)) {
                    return false;
                }
            }
            return true;
        } catch (IOException unreadable) {
            return false;
        }
    }
}
