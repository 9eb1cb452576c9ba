package jrun.daemon;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import jrun.daemon.files.Stamp;
import jrun.daemon.os.OsText;
import jrun.rml.EventLoop;

/**
 * jrun's own files: {@code jrun.jar}, the scripts that start it, and the jars that ranks see.
 *
 * @param directory absolute
 */
public record Installation(String directory) {
    private static final List<String> OWN_FILES = List.of("jrun.jar", "jvm.bash", "class-data.bash", "warden.bash");
    private static final List<String> RANK_JARS = List.of("jrun-api.jar", "jrun-net.jar", "jrun-mpi.jar");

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

    /**
     * With class data, a JVM opens its jar only for a class that is not in there. One that lives for a while does so
     * anyway, so that it keeps its own release if jrun is replaced or removed under it.
     */
    @SuppressWarnings("ReturnValueIgnored") // The search is what opens it.
    public static void holdOpenSoon(EventLoop loop) {
        loop.schedule(Duration.ofSeconds(1), () -> Installation.class.getResource("Installation.class"));
    }

    public List<String> rankJars() {
        List<String> jars = new ArrayList<>();
        for (String name : RANK_JARS) {
            if (Files.exists(OsText.path(OsText.resolve(directory, name)))) {
                jars.add(OsText.resolve(directory, name));
            }
        }
        return jars;
    }

    /** The text of one of its scripts, less comment lines and indentation. */
    public String script(String name) throws IOException {
        StringBuilder script = new StringBuilder();
        for (String line :
                Files.readString(OsText.path(OsText.resolve(directory, name))).split("\n", -1)) {
            String words = line.strip();
            if (!words.isEmpty() && !words.startsWith("#")) {
                script.append(words).append('\n');
            }
        }
        return script.toString();
    }

    /** Notes what this process's own files are like, for {@link #changeSinceStart}. */
    static void noteStart() {
        Installation own = current();
        ownStamps = stamps(own.files());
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
        StringBuilder stamps = new StringBuilder();
        for (String file : files) {
            stamps.append(Stamp.of(file)).append(' ');
        }
        return stamps.toString();
    }

    /** All that a node needs. */
    public List<String> files() {
        List<String> files = new ArrayList<>(rankJars());
        OWN_FILES.forEach(name -> files.add(OsText.resolve(directory, name)));
        return files;
    }
}
