package jrun.os;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Reads {@code /proc} and {@code /sys}, where a file may be hidden by a container or vanish with its process. */
public final class ProcFiles {
    private ProcFiles() {}

    public static String require(String file) throws IOException {
        try (InputStream in = new FileInputStream(file)) {
            return OsText.decode(in.readNBytes(Integer.MAX_VALUE));
        }
    }

    /** Empty if it cannot be read. */
    public static String read(String file) {
        try {
            return require(file);
        } catch (IOException absent) {
            return "";
        }
    }

    /** What follows {@code label} on the line that begins with it; empty if there is none. */
    public static String field(String file, String label) {
        String text = "\n" + read(file) + "\n";
        int at = text.indexOf("\n" + label) + 1;
        return at == 0
                ? ""
                : text.substring(at + label.length(), text.indexOf('\n', at)).strip();
    }
}
