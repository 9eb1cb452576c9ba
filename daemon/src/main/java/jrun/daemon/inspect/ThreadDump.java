package jrun.daemon.inspect;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads HotSpot's thread dump down to what is the same on every rank that is at the same place. */
final class ThreadDump {
    private static final int MAX_FRAMES = 100;
    private static final int MAX_THREADS = 256;

    /** {@code Job} and {@code mpi} add this, and a closing bracket, to the name of a thread that is blocked in them. */
    private static final String WAITS_FOR = " [waits for ";

    private static final Set<String> JVM_THREADS = Set.of("Reference Handler", "Finalizer", "Common-Cleaner");

    private ThreadDump() {}

    /** The application's threads. */
    static List<JavaThread> parse(String dump) {
        // A report of deadlocks may follow, and lists threads again.
        int deadlocks = dump.indexOf("\nFound one Java-level deadlock");
        List<JavaThread> threads = new ArrayList<>();
        for (String block :
                dump.substring(0, deadlocks < 0 ? dump.length() : deadlocks).split("\n\n", -1)) {
            List<String> lines = block.strip().lines().toList();
            int nameEnd = lines.isEmpty() ? -1 : lines.get(0).lastIndexOf("\" #");
            List<String> frames = lines.stream()
                    .filter(line -> line.startsWith("\tat "))
                    .map(line -> line.substring("\tat ".length()))
                    .map(frame -> frame.replaceAll("\\$\\$Lambda[$/][^.]*", "\\$\\$Lambda"))
                    .limit(MAX_FRAMES)
                    .toList();
            if (nameEnd > 0 && !frames.isEmpty() && threads.size() < MAX_THREADS) {
                JavaThread thread = named(lines.get(0).substring(1, nameEnd), frames);
                if (!JVM_THREADS.contains(thread.name) && !thread.name.startsWith("jrun-")) {
                    threads.add(thread);
                }
            }
        }
        return threads;
    }

    private static JavaThread named(String name, List<String> frames) {
        int suffix = name.lastIndexOf(WAITS_FOR);
        return suffix < 0 || !name.endsWith("]")
                ? new JavaThread(name, "", frames)
                : new JavaThread(
                        name.substring(0, suffix),
                        name.substring(suffix + WAITS_FOR.length(), name.length() - 1),
                        frames);
    }

    record JavaThread(String name, String waitsFor, List<String> frames) {}
}
