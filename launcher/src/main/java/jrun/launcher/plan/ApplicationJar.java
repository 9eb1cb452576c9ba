package jrun.launcher.plan;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import jrun.launcher.text.Text;
import jrun.os.Dialect;
import jrun.os.OsText;
import jrun.protocol.spec.Shipment;

/**
 * What jrun needs to know about a jar.
 *
 * @param files the jar and those that its manifest's {@code Class-Path} leads to
 * @param ownMpi whether any of them has the {@code mpi} package
 * @param ownMpj whether that is the one of MPJ Express, which cannot run without its own daemons
 */
record ApplicationJar(Optional<String> mainClass, List<Shipment> files, boolean ownMpi, boolean ownMpj) {
    static final String MPI_CLASS = "mpi/MPI.class";

    static final String MPJ_CLASS = "mpjbuf/Buffer.class";

    private record Contents(Optional<String> mainClass, List<String> classPath, boolean hasMpi, boolean hasMpj) {}

    /**
     * Java follows every link to a jar on its command line, and from there takes each {@code Class-Path} as it is
     * written, following none.
     *
     * @param seen the sources that need no second look, to which this adds
     */
    static ApplicationJar read(String absoluteName, Shipment.Kind kind, Set<String> seen) throws IOException {
        Shipment jar = new Shipment(Shipment.tidy(absoluteName), Symlinks.real(absoluteName), kind);
        Contents main = contents(jar.source());
        seen.add(jar.source());
        List<Shipment> files = new ArrayList<>(List.of(jar));
        List<Shipment> pending = beside(jar, main.classPath);
        boolean ownMpi = main.hasMpi;
        boolean ownMpj = main.hasMpj;
        for (int i = 0; i < pending.size(); i++) {
            Shipment next = pending.get(i);
            Path file = OsText.path(next.source());
            if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
                ownMpi |= Files.exists(file.resolve(MPI_CLASS));
            } else if (seen.add(next.source())) {
                Contents library = libraryContents(next.source());
                files.add(next);
                pending.addAll(beside(next, library.classPath));
                ownMpi |= library.hasMpi;
                ownMpj |= library.hasMpj;
            }
        }
        return new ApplicationJar(main.mainClass, List.copyOf(files), ownMpi, ownMpj);
    }

    Optional<DialectSigns.Sign> sign() {
        if (ownMpi) {
            return ownMpj
                    ? Optional.of(new DialectSigns.Sign(Dialect.MPJ, "the classes of mpj.jar", true))
                    : Optional.empty();
        }
        return mainClass.flatMap(main -> DialectSigns.inClass(
                main.strip(), files.stream().map(Shipment::source).toList()));
    }

    private static List<Shipment> beside(Shipment jar, List<String> entries) {
        List<Shipment> files = new ArrayList<>();
        for (String entry : entries) {
            String source = sibling(jar.source(), entry);
            files.add(new Shipment(Symlinks.either(sibling(jar.name(), entry), source), source, jar.kind()));
        }
        return files;
    }

    private static String sibling(String file, String name) {
        return Shipment.tidy(OsText.resolve(file + "/..", name));
    }

    /** Java, too, passes over an entry that it cannot open. */
    private static Contents libraryContents(String name) {
        try {
            return contents(name);
        } catch (IOException e) {
            return new Contents(Optional.empty(), List.of(), false, false);
        }
    }

    private static Contents contents(String name) throws IOException {
        File file = OsText.path(name).toFile();
        try (JarFile jar = new JarFile(file, false)) {
            Manifest manifest = jar.getManifest();
            Attributes attributes = manifest == null ? new Attributes() : manifest.getMainAttributes();
            String classPath = attributes.getValue(Attributes.Name.CLASS_PATH);
            return new Contents(
                    Optional.ofNullable(attributes.getValue(Attributes.Name.MAIN_CLASS)),
                    classPath == null ? List.of() : fileNames(classPath),
                    jar.getEntry(MPI_CLASS) != null,
                    jar.getEntry(MPJ_CLASS) != null);
        }
    }

    /** The entries are URLs, relative to the jar. */
    private static List<String> fileNames(String classPath) {
        List<String> names = new ArrayList<>();
        for (String entry : Text.words(classPath)) {
            String name;
            try {
                URI url = new URI(entry);
                name = url.getScheme() == null || url.getScheme().equals("file") ? url.getPath() : null;
            } catch (URISyntaxException e) {
                name = entry;
            }
            if (name != null && name.indexOf(0) < 0) {
                names.add(name);
            }
        }
        return names;
    }
}
