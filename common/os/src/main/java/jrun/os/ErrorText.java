package jrun.os;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.OptionalLong;

/** Puts a failure in words for the user. If a resource ran out, they name its limit and what to change. */
public final class ErrorText {

    private static final OptionalLong ADDRESS_SPACE_KIBIBYTES = ProcessLimits.INHERITED.addressSpaceKibibytes();

    private ErrorText() {}

    /** The soft limit on open files, as {@code ulimit -n} shows it. */
    public static String openFileLimit() {
        return Resource.format(Resource.NOFILE.own().soft());
    }

    public static String describe(Throwable failure) {
        for (Throwable cause = failure.getCause(); cause != null; cause = cause.getCause()) {
            if (cause instanceof OutOfMemoryError
                    || (failure instanceof UncheckedIOException && cause instanceof IOException)) {
                return describe(cause);
            }
        }
        String text = String.valueOf(failure.getMessage());
        if (text.contains("Too many open files") || text.contains("error=24") || text.contains("error: 24")) {
            return "out of file descriptors: the limit on open files is " + openFileLimit()
                    + ", and a rank takes up to 6; raise it with ulimit -n, or run fewer ranks per host";
        } else if (text.contains("native thread") || text.contains("Resource temporarily unavailable")) {
            return "out of processes or threads: the limit is "
                    + Resource.format(Resource.NPROC.own().soft())
                    + ", and a rank takes 5 beside its own threads; raise ulimit -u or the cgroup's pids.max,"
                    + " or run fewer ranks per host"
                    + (ADDRESS_SPACE_KIBIBYTES.isPresent() ? "; or " + addressSpaceAdvice() : "");
        } else if (text.contains("Cannot allocate memory")
                || text.contains("Metaspace")
                || text.contains("class space")) {
            return "out of memory: " + (ADDRESS_SPACE_KIBIBYTES.isPresent() ? addressSpaceAdvice() + ", " : "")
                    + "ask for more memory, or run fewer ranks per host";
        } else if (failure instanceof OutOfMemoryError) {
            return "out of memory: jrun's own heap of " + (Runtime.getRuntime().maxMemory() >> 20)
                    + " MiB is full; raise it with JRUN_JAVA_OPTIONS=-Xmx"
                    + 2 * (Runtime.getRuntime().maxMemory() >> 20) + "m";
        } else if (failure instanceof NoSuchFileException) {
            return text + ": no such file or directory";
        } else if (failure instanceof AccessDeniedException) {
            return text + ": permission denied";
        } else if (failure instanceof IOException) {
            return failure.getMessage() == null ? failure.getClass().getSimpleName() : text;
        }
        boolean unreadable = failure instanceof LinkageError
                && !(failure instanceof ExceptionInInitializerError || failure instanceof UnsatisfiedLinkError);
        if (unreadable || failure instanceof InternalError) {
            return "cannot load a part of itself, probably because its files were overwritten while it"
                    + " ran, or are damaged: "
                    + failure + saveStack(failure);
        }
        return "internal error, which is a bug in jrun: " + failure + saveStack(failure);
    }

    private static String addressSpaceAdvice() {
        return "raise the limit on address space (ulimit -v), which is " + ADDRESS_SPACE_KIBIBYTES.orElse(0);
    }

    /** Returns the end of a message, which says where the whole stack is or, failing that, has it. */
    private static String saveStack(Throwable failure) {
        StringWriter stack = new StringWriter();
        failure.printStackTrace(new PrintWriter(stack));
        try {
            Path file = Files.createTempFile("jrun-error-", ".log");
            Files.writeString(file, stack.toString());
            return "; the whole stack is in " + file + " on " + Self.hostName();
        } catch (IOException | LinkageError e) {
            return "\n" + stack;
        }
    }

    /** Makes sure that this class can speak later, whatever has run out by then. */
    public static void prepare() {
        // Initializing the class reads the limits.
    }
}
