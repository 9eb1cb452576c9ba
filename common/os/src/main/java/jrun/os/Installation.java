package jrun.os;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * jrun's own files: {@code jrun.jar}, the scripts that start it, and the jars that ranks see.
 *
 * @param directory absolute
 */
public record Installation(String directory) {
    private static final List<String> OWN_FILES = List.of("jrun.jar", "jvm.bash", "class-data.bash", "warden.bash");
    private static final List<String> RANK_JARS =
            List.of("jrun-api.jar", "jrun-net.jar", "jrun-mpi-engine.jar", "jrun-mpi.jar", "jrun-mpj.jar");

    /** The stamps of this process's own files when it began. */
    private static volatile String ownStamps = "";

    /** The one that this process runs from. */
    public static Installation current() {
        // Not the code source: under a class-data archive, that is the path by which the archive was made.
        try {
            Path jar = Path.of(System.getProperty("java.class.path")).toRealPath();
            return new Installation(OsText.name(Objects.requireNonNull(jar.getParent())));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Those of every {@link Dialect}, which must not be on one path. */
    public List<String> rankJars() {
        return RANK_JARS.stream()
                .map(name -> OsText.resolve(directory, name))
                .filter(jar -> Files.exists(OsText.path(jar)))
                .toList();
    }

    /** The text of one of its scripts, less comment lines and indentation. */
    public String script(String name) throws IOException {
        List<String> lines = Files.readString(OsText.path(OsText.resolve(directory, name)))
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .toList();
        return String.join("\n", lines) + "\n";
    }

    /** Records what this process's own files are like, for {@link #changeSinceStart}. */
    public static void recordStart() {
        ownStamps = stamps(current().files());
    }

    /** A warning if jrun's files are no longer those that this process began with. */
    public Optional<String> changeSinceStart() {
        return ownStamps.isEmpty() || ownStamps.equals(stamps(files()))
                ? Optional.empty()
                : Optional.of("jrun's files in " + directory + " have been changed or removed since jrun started;"
                        + " Java ranks and Open MPI's server load them, and may fail until it is started again");
    }

    /** The {@link Stamp}s of the directory and of {@link #files}, each followed by a blank. */
    public String stamps() {
        return Stamp.of(directory) + " " + stamps(files());
    }

    private static String stamps(List<String> files) {
        return String.join("", files.stream().map(file -> Stamp.of(file) + " ").toList());
    }

    /** All that a node needs. */
    public List<String> files() {
        List<String> files = new ArrayList<>(rankJars());
        OWN_FILES.forEach(name -> files.add(OsText.resolve(directory, name)));
        return files;
    }
}
