package jrun.daemon.command;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jrun.daemon.os.OsText;

/** Tells a JVM how much of the node is its own. Left alone, each would size itself for all of it. */
final class JvmShare {
    private static final long MEBIBYTE = 1 << 20;
    /** Below this a JVM cannot do useful work, so a crowded node is overcommitted instead. */
    private static final long LEAST_MEBIBYTES = 256;
    /** The rest of a share is for class data, compiled code, stacks and direct buffers. */
    private static final int HEAP_PERCENT = 75;

    private final boolean setsProcessors;
    private final boolean setsMemory;

    /** Leaves alone what the user's options decide, wherever the JVM will read them. */
    JvmShare(List<String> options, Map<String, String> environment, String directory) {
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
