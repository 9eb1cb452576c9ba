package jrun.daemon.os;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;

/** Puts a failure in words for the user. If a resource ran out, they name its limit and what to change. */
public final class Trouble {
    /** Read early: when descriptors have run out, it no longer can be. */
    private static final List<String> LIMITS = readLimits();

    private Trouble() {}

    /** The soft limit on open files, as {@code ulimit -n} shows it. */
    public static String openFileLimit() {
        return limit("Max open files");
    }

    public static String describe(Throwable failure) {
        String text = String.valueOf(failure.getMessage());
        if (text.contains("Too many open files") || text.contains("error=24") || text.contains("error: 24")) {
            return "out of file descriptors: the limit on open files is " + openFileLimit()
                    + ", and a rank takes up to 6; raise it with ulimit -n, or run fewer ranks per host";
        } else if (text.contains("native thread") || text.contains("Resource temporarily unavailable")) {
            return "out of processes or threads: the limit is " + limit("Max processes")
                    + ", and a rank takes 5 beside its own threads; raise ulimit -u or the cgroup's pids.max,"
                    + " or run fewer ranks per host";
        } else if (text.contains("Cannot allocate memory")) {
            return "out of memory: the limit on address space is " + limit("Max address space")
                    + "; raise ulimit -v, ask for more memory, or run fewer ranks per host";
        } else if (failure instanceof OutOfMemoryError) {
            return "out of memory: jrun's own heap of " + (Runtime.getRuntime().maxMemory() >> 20)
                    + " MiB is full; raise it with JRUN_JAVA_OPTIONS=-Xmx1g";
        } else if (failure instanceof NoSuchFileException) {
            return text + ": no such file or directory";
        } else if (failure instanceof AccessDeniedException) {
            return text + ": permission denied";
        } else if (failure instanceof IOException) {
            return failure.getMessage() == null ? failure.getClass().getSimpleName() : text;
        }
        StackTraceElement[] stack = failure.getStackTrace();
        return "internal error, which is a bug in jrun: " + failure + (stack.length == 0 ? "" : " in " + stack[0]);
    }

    private static String limit(String name) {
        for (String line : LIMITS) {
            if (line.startsWith(name)) {
                return line.substring(name.length()).strip().split(" ", 2)[0];
            }
        }
        return "unknown";
    }

    private static List<String> readLimits() {
        try {
            return Files.readAllLines(Path.of("/proc/self/limits"));
        } catch (IOException e) {
            return List.of();
        }
    }

    /** Makes sure that this class can speak later, whatever has run out by then. */
    public static void prepare() {
        // Loading the class has done it.
    }
}
