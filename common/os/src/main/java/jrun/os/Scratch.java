package jrun.os;

import java.io.File;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Chooses among directories for temporary files. */
public final class Scratch {
    /** More than jrun and an MPI library's session put there. */
    private static final long ROOM_BYTES = 2 << 20;

    private Scratch() {}

    public static boolean hasRoom(String directory) {
        return new File(directory).getUsableSpace() >= ROOM_BYTES;
    }

    /** Those that have room, and then the others, where a socket may still fit. */
    public static List<String> roomiestFirst(List<String> directories) {
        Set<String> ordered = new LinkedHashSet<>();
        for (String directory : directories) {
            if (hasRoom(directory)) {
                ordered.add(directory);
            }
        }
        ordered.addAll(directories);
        return List.copyOf(ordered);
    }
}
