package jrun.os;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * What tells one file from every other, and from its own earlier contents, without reading it. Two hosts that find the
 * same stamp are looking at one file on a shared file system. It has the time of the last change, which only the kernel
 * sets. {@code bootstrap.bash} has {@code stat} write the same text.
 */
public final class Stamp {
    private Stamp() {}

    /** Empty if there is no such file. */
    public static String of(String absoluteName) {
        try {
            Map<String, Object> file = Files.readAttributes(OsText.path(absoluteName), "unix:uid,ino,size,ctime");
            Instant changed = ((FileTime) Objects.requireNonNull(file.get("ctime"))).toInstant();
            return Integer.toUnsignedString((int) Objects.requireNonNull(file.get("uid"))) + ":"
                    + Long.toUnsignedString((long) Objects.requireNonNull(file.get("ino"))) + ":" + file.get("size")
                    + ":"
                    + changed.getEpochSecond() + "."
                    + Integer.toString(1_000_000_000 + changed.getNano()).substring(1);
        } catch (IOException absent) {
            return "";
        }
    }

    /** Whether the first file's owner is root, this user or the second file's, so that no stranger can change it. */
    public static boolean hasTrustedOwner(String stamp, String launchers) throws IOException {
        return !stamp.isEmpty()
                && List.of("0", Integer.toUnsignedString(Self.userId()), owner(launchers))
                        .contains(owner(stamp));
    }

    private static String owner(String stamp) {
        return stamp.split(":", 2)[0];
    }
}
