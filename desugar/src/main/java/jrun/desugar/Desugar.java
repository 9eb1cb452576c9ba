package jrun.desugar;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** {@code Desugar IN.jar OUT.jar}: copies a jar, with the lambdas of jrun's own classes made plain classes. */
public final class Desugar {
    private static final String OWN_PACKAGES = "jrun/";

    /** The same sources give the same jar. */
    private static final LocalDateTime ENTRY_TIME = LocalDateTime.of(2026, 1, 1, 0, 0);

    private Desugar() {}

    public static void main(String[] arguments) throws IOException {
        Map<String, byte[]> files = read(Path.of(arguments[0]));
        Lambdas lambdas = new Lambdas();
        files.forEach((name, bytes) -> {
            if (name.startsWith(OWN_PACKAGES) && name.endsWith(".class")) {
                lambdas.add(bytes);
            }
        });
        lambdas.replaceAll().forEach((name, bytes) -> files.put(name + ".class", bytes));
        write(files, Path.of(arguments[1]));
    }

    private static Map<String, byte[]> read(Path jar) throws IOException {
        Map<String, byte[]> files = new LinkedHashMap<>();
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                files.put(entry.getName(), zip.getInputStream(entry).readAllBytes());
            }
        }
        return files;
    }

    /** The jar appears whole, since {@code bin/jrun} takes it for the sign that the build is done. */
    private static void write(Map<String, byte[]> files, Path jar) throws IOException {
        Path partial = jar.resolveSibling(jar.getFileName() + ".partial");
        try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(partial)))) {
            for (Map.Entry<String, byte[]> file : files.entrySet()) {
                ZipEntry entry = new ZipEntry(file.getKey());
                entry.setTimeLocal(ENTRY_TIME);
                zip.putNextEntry(entry);
                zip.write(file.getValue());
            }
        }
        Files.move(partial, jar, StandardCopyOption.ATOMIC_MOVE);
    }
}
