package jrun.protocol;

import java.util.Locale;
import java.util.function.Consumer;

/**
 * One line that a starting daemon, or the script before it, writes to stderr. That channel belongs to ssh or srun, so
 * it works even when no link does. It is shared with rc files and warnings, from which a marker sets these lines off.
 */
public record Progress(Kind kind, String text) {
    private static final String MARKER = "@jrun:";

    /** What the text means. The first few come from {@code bootstrap.bash}. */
    public enum Kind {
        /** The script is running; the node's name in Slurm, if it has one. */
        LOGIN,
        /** The places where there was none. */
        NO_JAVA,
        /** The Java that is being started. */
        JAVA,
        /** What that Java, having failed, says its version is. */
        JAVA_VERSION,
        /** What lies at the launcher's path, if anything, is not the launcher's very files. */
        NEED_LISTING,
        /** Neither there nor in a cache is a copy of them. */
        NEED_FILES,
        /** The daemon's exit status. */
        EXIT,
        /** The daemon is running; its Java's version. */
        STARTED,

        /** One of the node's addresses. */
        INTERFACE,
        /** The daemon has begun to dial. */
        DIALING,
        /** An {@link jrun.net.Attempt}, as JSON. */
        ATTEMPT,
        /** For {@code --doctor}: the limit on open files. */
        FILE_LIMIT,
        /** For {@code --doctor}: whether ranks could start in the job's directory. */
        DIRECTORY,
        /** Why the daemon or the script is giving up. */
        FAILED,
        /** A {@link ChildNews}. */
        CHILD,
        /** A line of {@code --trace}. */
        TRACE
    }

    /** Of an {@link Kind#EXIT}. */
    public int exitStatus() {
        return text.matches("\\d{1,3}") ? Integer.parseInt(text) : 1;
    }

    public String toLine() {
        return MARKER + kind.name().toLowerCase(Locale.ROOT) + " " + text.replace('\n', ' ');
    }

    /** Sorts one line of the channel. The marker need not be at its start, since rc files leave lines unfinished. */
    public static void sort(String line, Consumer<String> other, Consumer<Progress> progress) {
        int start = line.indexOf(MARKER);
        for (Kind kind : start < 0 ? new Kind[0] : Kind.values()) {
            String head = new Progress(kind, "").toLine();
            if (line.startsWith(head, start)) {
                if (start > 0) {
                    other.accept(line.substring(0, start));
                }
                progress.accept(new Progress(kind, line.substring(start + head.length())));
                return;
            }
        }
        other.accept(line);
    }
}
