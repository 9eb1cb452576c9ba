package jrun.daemon;

import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import jrun.daemon.os.OsText;

/**
 * jrun's own files: {@code jrun.jar}, the scripts that start it, and the jars that ranks see.
 *
 * @param directory absolute
 */
public record Installation(String directory) {
    private static final List<String> OWN_FILES = List.of("jrun.jar", "jvm.bash", "class-data.bash");
    private static final List<String> RANK_JARS = List.of("jrun-api.jar", "jrun-net.jar", "jrun-mpi.jar");

    /** The one that this process runs from. */
    public static Installation current() {
        try {
            Path jar = Path.of(Installation.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            return new Installation(OsText.name(Objects.requireNonNull(jar.getParent())));
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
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

    /** All that a node needs. */
    public List<String> files() {
        List<String> files = new ArrayList<>(rankJars());
        OWN_FILES.forEach(name -> files.add(OsText.resolve(directory, name)));
        return files;
    }
}
