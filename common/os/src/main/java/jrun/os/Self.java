package jrun.os;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** This process as the kernel knows it, byte for byte; see {@link OsText}. */
public final class Self {
    /**
     * The scripts that start jrun's JVMs change a few variables for them. Each is saved under this prefix: empty if it
     * was unset, and otherwise as {@code =} and the value.
     */
    private static final String SAVED = "JRUN_SAVED_";

    private static final int NICENESS_AFTER_NAME = 17;

    private Self() {}

    /** The last {@code count} words of the command line, which are those of {@code main}. */
    public static List<String> arguments(int count) throws IOException {
        String[] words = ProcFiles.require("/proc/self/cmdline").split("\0", -1);
        int end = words.length - 1; // Each word ends in a NUL.
        return List.of(Arrays.copyOfRange(words, end - count, end));
    }

    /** The environment as the user had it. */
    public static Map<String, String> environment() throws IOException {
        return variables(List.of(ProcFiles.require("/proc/self/environ").split("\0")));
    }

    /** The same of a process with these entries. */
    public static Map<String, String> variables(List<String> entries) {
        Map<String, String> variables = new LinkedHashMap<>();
        for (String entry : entries) {
            int equals = entry.indexOf('=');
            if (equals > 0) {
                variables.putIfAbsent(entry.substring(0, equals), entry.substring(equals + 1));
            }
        }
        restoreSaved(variables);
        return Collections.unmodifiableMap(variables);
    }

    /** Undoes what jrun's scripts did to these variables. */
    public static void restoreSaved(Map<String, String> variables) {
        for (String name : List.copyOf(variables.keySet())) {
            if (name.startsWith(SAVED)) {
                String saved = variables.remove(name);
                if (saved == null || saved.isEmpty()) {
                    variables.remove(name.substring(SAVED.length()));
                } else {
                    variables.put(name.substring(SAVED.length()), saved.substring(1));
                }
            }
        }
    }

    /** The working directory, by the name that the user's shell has for it, since other hosts know it by that one. */
    public static String directory(Map<String, String> environment) throws IOException {
        Path real = Path.of("/proc/self/cwd");
        String logical = environment.getOrDefault("PWD", "");
        if (logical.startsWith("/")
                && Files.exists(OsText.path(logical))
                && Files.isSameFile(OsText.path(logical), real)) {
            return logical;
        }
        return OsText.name(Files.readSymbolicLink(real));
    }

    /** With no look-up in DNS. */
    public static String hostName() throws IOException {
        return ProcFiles.require("/proc/sys/kernel/hostname").strip();
    }

    /** Those that it may run on, as a list for {@code taskset}. */
    public static String cpus() {
        return ProcFiles.field("/proc/self/status", "Cpus_allowed_list:");
    }

    /** 0 where the kernel does not say. */
    static int umask() {
        return Integer.parseInt("0" + ProcFiles.field("/proc/self/status", "Umask:"), 8);
    }

    public static String niceness() throws IOException {
        String stat = ProcFiles.require("/proc/self/stat");
        return stat.substring(stat.lastIndexOf(')')).split(" ", -1)[NICENESS_AFTER_NAME];
    }

    public static String javaCommand() {
        return System.getProperty("java.home") + "/bin/java";
    }

    public static int userId() throws IOException {
        return (int) Files.getAttribute(Path.of("/proc/self"), "unix:uid");
    }

    public static boolean isTerminal(int descriptor) {
        try {
            String file = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString();
            return file.startsWith("/dev/pts/") || file.startsWith("/dev/tty") || file.equals("/dev/console");
        } catch (IOException closed) {
            return false;
        }
    }
}
