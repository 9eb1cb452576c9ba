package jrun.os.exec;

import java.nio.file.Files;
import java.nio.file.Path;
import jrun.os.OsText;

/** Whether ranks can start in a directory, which a job and {@code --doctor} must judge alike. */
public final class Directories {
    private Directories() {}

    /** Why they cannot, as the end of a sentence; empty if they can. */
    public static String fault(String directory) {
        Path path = OsText.path(directory);
        if (!Files.isDirectory(path)) {
            return Files.exists(path) ? "is not a directory" : "does not exist";
        }
        return Files.isExecutable(path) ? "" : "may not be entered";
    }
}
