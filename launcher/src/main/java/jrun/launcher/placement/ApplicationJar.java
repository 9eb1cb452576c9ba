package jrun.launcher.placement;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import jrun.daemon.os.OsText;
import jrun.daemon.spec.Shipment;
import jrun.launcher.options.Text;

/**
 * What jrun needs to know about a jar.
 *
 * @param files the jar and those that its manifest's {@code Class-Path} leads to, by their absolute names
 * @param ownMpi whether any of them has the {@code mpi} package
 */
record ApplicationJar(boolean hasMainClass, List<String> files, boolean ownMpi) {
    private static final String MPI_CLASS = "mpi/MPI.class";

    private record Contents(boolean hasMainClass, List<String> classPath, boolean hasMpi) {}

    static ApplicationJar read(String absoluteName) throws IOException {
        Contents main = contents(absoluteName);
        List<String> files = new ArrayList<>(List.of(Shipment.sourceName(absoluteName)));
        List<String> pending = new ArrayList<>(main.classPath);
        boolean ownMpi = main.hasMpi;
        for (int i = 0; i < pending.size(); i++) {
            String name = pending.get(i);
            if (!Files.isRegularFile(OsText.path(name)) || !Files.isReadable(OsText.path(name))) {
                ownMpi |= Files.exists(OsText.path(OsText.resolve(name, MPI_CLASS)));
            } else if (!files.contains(name)) {
                Contents library = libraryContents(name);
                files.add(name);
                pending.addAll(library.classPath);
                ownMpi |= library.hasMpi;
            }
        }
        return new ApplicationJar(main.hasMainClass, List.copyOf(files), ownMpi);
    }

    /** Java, too, passes over an entry that it cannot open. */
    private static Contents libraryContents(String name) {
        try {
            return contents(name);
        } catch (IOException e) {
            return new Contents(false, List.of(), false);
        }
    }

    private static Contents contents(String name) throws IOException {
        File file = OsText.path(name).toFile();
        try (JarFile jar = new JarFile(file, false)) {
            Manifest manifest = jar.getManifest();
            Attributes attributes = manifest == null ? new Attributes() : manifest.getMainAttributes();
            String classPath = attributes.getValue(Attributes.Name.CLASS_PATH);
            return new Contents(
                    attributes.containsKey(Attributes.Name.MAIN_CLASS),
                    classPath == null ? List.of() : resolve(classPath, OsText.path(name)),
                    jar.getEntry(MPI_CLASS) != null);
        }
    }

    /** The entries are URLs, relative to the jar. */
    private static List<String> resolve(String classPath, Path jar) {
        List<String> names = new ArrayList<>();
        String directory = OsText.name(jar.resolveSibling(""));
        for (String entry : Text.words(classPath)) {
            String name;
            try {
                URI url = new URI(entry);
                name = url.getScheme() == null || url.getScheme().equals("file") ? url.getPath() : null;
            } catch (URISyntaxException e) {
                name = entry;
            }
            if (name != null && name.indexOf(0) < 0) {
                names.add(Shipment.sourceName(OsText.resolve(directory, name)));
            }
        }
        return names;
    }
}
