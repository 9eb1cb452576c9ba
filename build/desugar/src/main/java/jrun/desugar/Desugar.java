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
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * {@code Desugar FROM TO}: copies a directory of jars, with the lambdas of jrun's own classes made plain classes, and
 * picocli's classes in a newer format.
 */
public final class Desugar {
    private static final String OWN_CLASSES = "(jrun|mpi)/.*\\.class";

    /** The same sources give the same jar. */
    private static final LocalDateTime ENTRY_TIME = LocalDateTime.of(2026, 1, 1, 0, 0);

    private Desugar() {}

    public static void main(String[] arguments) throws IOException {
        // In this order jrun.jar comes last, and bin/jrun takes that for the sign that the build is done.
        try (Stream<Path> jars = Files.list(Path.of(arguments[0])).sorted()) {
            for (Path jar : jars.toList()) {
                // jrun's own JVMs have no optimizing compiler, and ranks do.
                Lambdas lambdas = new Lambdas(jar.endsWith("jrun.jar"));
                write(desugar(read(jar), lambdas), Path.of(arguments[1]).resolve(jar.getFileName()));
            }
        }
    }

    private static Map<String, byte[]> desugar(Map<String, byte[]> files, Lambdas lambdas) {
        files.forEach((name, bytes) -> {
            if (name.matches(OWN_CLASSES)) {
                lambdas.add(bytes);
            }
        });
        Map<String, byte[]> result = new LinkedHashMap<>(files);
        result.replaceAll((name, bytes) -> name.matches("picocli/.*\\.class") ? withStackMaps(bytes) : bytes);
        lambdas.replaceAll().forEach((name, bytes) -> result.put(name + ".class", bytes));
        result.replaceAll((name, bytes) -> name.matches("mpi/(MPI|Comm)\\.class") ? withoutSuffixes(bytes) : bytes);
        return result;
    }

    /**
     * MPJ Express and mpiJava have methods that differ only in what they return, which a class file can, but no source.
     */
    private static byte[] withoutSuffixes(byte[] classFile) {
        ClassNode node = ClassFiles.read(classFile);
        for (MethodNode method : node.methods) {
            if (method.name.matches("[A-Z]\\w+\\$[a-z]+")) {
                method.name = method.name.substring(0, method.name.indexOf('$'));
                method.access |= Opcodes.ACC_SYNTHETIC;
            }
        }
        return ClassFiles.write(node, 0);
    }

    /** Java 5's classes have none, so a JVM verifies them at every start, even from a class-data archive. */
    private static byte[] withStackMaps(byte[] classFile) {
        ClassNode node = ClassFiles.read(classFile);
        node.version = Opcodes.V1_8;
        return ClassFiles.write(node, ClassWriter.COMPUTE_FRAMES);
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

    /** It appears whole, and a jrun that is running keeps the old one. */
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
