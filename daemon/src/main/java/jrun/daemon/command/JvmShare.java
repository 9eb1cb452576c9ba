package jrun.daemon.command;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jrun.os.OsText;
import jrun.os.Scratch;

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

    /** As a JVM would choose, if its share were the whole machine. */
    private static final int INITIAL_FRACTION = 64;

    private static final long LEAST_INITIAL_MEBIBYTES = 8;

    /** Under this limit, the gigabyte and a quarter that a JVM reserves for classes and code leaves too little. */
    private static final long TIGHT_ADDRESS_SPACE_MEBIBYTES = 4 << 10;

    /** Past this heap a JVM's pointers grow, and no archive of jrun's fits it. */
    private static final long ARCHIVE_HEAP_MEBIBYTES = 30 << 10;
    /** A later one may refuse a diagnostic option. */
    private static final int NEWEST_TRIED_JAVA = 25;
    /** Options with which the JVM has its own archive, or could not use jrun's and would go without any. */
    private static final String AGAINST_ARCHIVE = """
            -Xshare SharedArchiveFile ArchiveClassesAtExit -XX:AOT --add- --module --patch- --upgrade- --limit- \
            -agent -javaagent -Xbootclasspath UseZGC UseCompressed UseCompact""";

    private static final Pattern FILE_OF_OPTIONS = Pattern.compile("(?:@|-XX:VMOptionsFile=|-XX:Flags=)(.+)");

    private final boolean setsProcessors;
    private final boolean setsMemory;
    private final boolean setsInitialHeap;

    /** The most that the user's options have the heap start with. */
    private final long initialMebibytes;

    private final boolean setsReservations;
    private final boolean tmpIsFull = !Scratch.hasRoom("/tmp");
    private final Optional<String> archive;

    /**
     * Leaves alone what the user's options decide, wherever the JVM will read them.
     *
     * @param archive class data that fits this JVM and jrun's jars
     */
    JvmShare(List<String> options, Map<String, String> environment, String directory, Optional<String> archive) {
        List<String> words = new ArrayList<>(options);
        for (String variable : List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")) {
            words.addAll(List.of(environment.getOrDefault(variable, "").split("\\s+")));
        }
        StringBuilder said = new StringBuilder();
        for (String word : words) {
            Matcher file = FILE_OF_OPTIONS.matcher(word);
            said.append(file.matches() ? argumentFile(directory, file.group(1)) : word)
                    .append(' ');
        }
        setsProcessors = said.indexOf("-XX:ActiveProcessorCount") < 0;
        setsMemory = said.indexOf("-Xmx") < 0 && said.indexOf("MaxHeapSize") < 0 && said.indexOf("MaxRAM") < 0;
        setsInitialHeap = Stream.of("-Xms", "-Xmn", "HeapSize", "NewSize", "InitialRAM")
                .noneMatch(option -> said.indexOf(option) >= 0);
        initialMebibytes = setsInitialHeap ? 0 : initialMebibytes(said);
        setsReservations = said.indexOf("CompressedClassSpaceSize") < 0 && said.indexOf("CodeCacheSize") < 0;
        boolean fits = true;
        for (String option : AGAINST_ARCHIVE.split(" ", -1)) {
            fits &= said.indexOf(option) < 0;
        }
        this.archive = fits ? archive : Optional.empty();
    }

    /** @param addressSpace the limit on it in KiB, if there is one */
    List<String> options(int processors, long memoryBytes, OptionalLong addressSpace) {
        List<String> options = new ArrayList<>();
        if (setsProcessors) {
            options.add("-XX:ActiveProcessorCount=" + Math.max(1, processors));
        }
        long share = Math.max(LEAST_MEBIBYTES, memoryBytes / MEBIBYTE);
        long heap = share * HEAP_PERCENT / 100;
        if (addressSpace.isPresent()) {
            heap = Math.min(heap, addressSpace.getAsLong() / 1024 / 3);
            if (setsReservations && addressSpace.getAsLong() / 1024 < TIGHT_ADDRESS_SPACE_MEBIBYTES) {
                options.addAll(List.of("-XX:CompressedClassSpaceSize=64m", "-XX:ReservedCodeCacheSize=64m"));
            }
        }
        heap = Math.max(heap, initialMebibytes);
        if (setsMemory) {
            // Not -XX:MaxRAM, which Java 26 deprecates, 27 ignores and 28 refuses.
            options.add("-Xmx" + heap + "m");
        }
        if (setsMemory && setsInitialHeap) {
            options.add("-Xms" + Math.min(heap, Math.max(LEAST_INITIAL_MEBIBYTES, share / INITIAL_FRACTION)) + "m");
        }
        if (tmpIsFull) {
            // The JVM would complain, on the rank's stdout, that it cannot make its file of counters there.
            options.add("-XX:+PerfDisableSharedMem");
        }
        if (archive.isPresent() && !(setsMemory && heap > ARCHIVE_HEAP_MEBIBYTES)) {
            options.addAll(List.of("-XX:SharedArchiveFile=" + archive.get(), "-Xlog:cds*=off"));
            if (Runtime.version().feature() <= NEWEST_TRIED_JAVA) {
                // Mapped where it was made, it needs no patching, and the ranks share its pages.
                options.addAll(List.of("-XX:+UnlockDiagnosticVMOptions", "-XX:ArchiveRelocationMode=0"));
            }
        }
        return options;
    }

    private static long initialMebibytes(CharSequence options) {
        long most = 0;
        Matcher size = Pattern.compile("(?:-Xm[sn]|(?:Initial|Min)HeapSize=|:NewSize=)(\\d{1,15})([kKmMgGtT]?)")
                .matcher(options);
        while (size.find()) {
            int unit =
                    size.group(2).isEmpty() ? 0 : "kmgt".indexOf(size.group(2).toLowerCase(Locale.ROOT)) + 1;
            most = Math.max(most, (long) Math.ceil(Long.parseLong(size.group(1)) * Math.pow(1024, unit - 2)));
        }
        return most;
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
