package jrun.launcher.plan;

import java.io.IOException;
import java.nio.file.Files;
import jrun.os.OsText;

/** Chooses between the names that symbolic links give to one file. */
final class Symlinks {
    private Symlinks() {}

    /** The preferred name if it is absolute and leads to the same file as the certain one, and otherwise that. */
    static String either(String preferred, String certain) {
        try {
            boolean same = preferred.startsWith("/") && Files.isSameFile(OsText.path(preferred), OsText.path(certain));
            return same ? preferred : certain;
        } catch (IOException e) {
            return certain;
        }
    }

    /** The name with every link followed; as it is, if it leads nowhere. */
    static String real(String absoluteName) {
        try {
            return OsText.name(OsText.path(absoluteName).toRealPath());
        } catch (IOException e) {
            return absoluteName;
        }
    }
}
