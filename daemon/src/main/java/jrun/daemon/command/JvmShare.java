package jrun.daemon.command;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jrun.daemon.os.OsText;

/**
 * Tells a JVM how much of the node is its own, since each would size itself for all of it, and where the class data is
 * that the ranks share.
 */
final class JvmShare {
    private static final long MEBIBYTE = 1 << 20;
    /** Below this a JVM cannot do useful work, so a crowded node is overcommitted instead. */
    private static final long LEAST_MEBIBYTES = 256;
    /** The rest of a share is for class data, compiled code, stacks and direct buffers. */
    private static final int HEAP_PERCENT = 75;

    /** Past this heap a JVM's pointers grow, and no archive of jrun's fits it. */
    private static final long ARCHIVE_HEAP_MEBIBYTES = 30 << 10;
    /** Options with which the JVM has its own archive, or could not use jrun's and would go without any. */
    private static final String AGAINST_ARCHIVE = """
            -Xshare SharedArchiveFile ArchiveClassesAtExit -XX:AOT --add- --module --patch- --upgrade- --limit- \
            -agent -javaagent -Xbootclasspath UseZGC UseCompressed UseCompact""";

    private final boolean setsProcessors;
    private final boolean setsMemory;
    private final Optional<String> archive;

    /**
     * Leaves alone what the user's options decide, wherever the JVM will read them.
     *
     * @param archive class data that fits this JVM and jrun's jars
     */
    JvmShare(List<String> options, Map<String, String> environment, String directory, Optional<String> archive) {
        StringBuilder said = new StringBuilder();
        for (String option : options) {
            said.append(option.startsWith("@") ? argumentFile(directory, option.substring(1)) : option);
            said.append(' ');
        }
        for (String variable : List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")) {
            said.append(environment.getOrDefault(variable, "")).append(' ');
        }
        setsProcessors = said.indexOf("-XX:ActiveProcessorCount") < 0;
        setsMemory = said.indexOf("-Xmx") < 0 && said.indexOf("-XX:MaxHeapSize") < 0 && said.indexOf("-XX:MaxRAM") < 0;
        boolean fits = true;
        for (String option : AGAINST_ARCHIVE.split(" ", -1)) {
            fits &= said.indexOf(option) < 0;
        }
        this.archive = fits ? archive : Optional.empty();
    }

    List<String> options(int processors, long memoryBytes) {
        List<String> options = new ArrayList<>();
        if (setsProcessors) {
            options.add("-XX:ActiveProcessorCount=" + Math.max(1, processors));
        }
        if (setsMemory) {
            // Unlike -Xmx, these give way to a larger -Xms.
            options.add("-XX:MaxRAM=" + Math.max(LEAST_MEBIBYTES, memoryBytes / MEBIBYTE) + "m");
            options.add("-XX:MaxRAMPercentage=" + HEAP_PERCENT + ".0");
        }
        if (archive.isPresent()
                && !(setsMemory && memoryBytes / MEBIBYTE * HEAP_PERCENT / 100 > ARCHIVE_HEAP_MEBIBYTES)) {
            options.add("-XX:SharedArchiveFile=" + archive.get());
            options.add("-Xlog:cds*=off");
        }
        return options;
    }

    private static String argumentFile(String directory, String name) {
        Path file = OsText.path(OsText.resolve(directory, name));
        try {
            return Files.isRegularFile(file) ? OsText.decode(Files.readAllBytes(file)) : "";
        } catch (IOException e) {
            // The JVM will say what is wrong with it.
            return "";
        }
    }
}
