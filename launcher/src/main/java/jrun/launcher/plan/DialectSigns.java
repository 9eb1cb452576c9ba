package jrun.launcher.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import jrun.os.Dialect;
import jrun.os.OsText;

/**
 * What a Java program's own references say of the package {@code mpi} that it is written for. It reads the main class,
 * and a few of the application's that this leads to, so that a large program starts no later.
 */
final class DialectSigns {
    private static final int MAX_CLASSES = 64;
    private static final int MAX_SOURCE_BYTES = 1 << 20;

    /** Every other method begins with a capital in MPJ Express, and with a small letter in Open MPI's bindings. */
    private static final Set<String> IN_BOTH = Set.of(
            "Init",
            "InitThread",
            "Finalize",
            "initThread",
            "queryThread",
            "isMainThread",
            "<init>",
            "free",
            "clone",
            "getType",
            "getByteSize",
            "toString",
            "equals",
            "hashCode",
            "getClass");

    // The tags of a class file's constants.
    private static final int TEXT = 1;
    private static final int CLASS = 7;
    private static final int METHOD = 10;

    private DialectSigns() {}

    /** @param call one that only this dialect has */
    record Sign(Dialect dialect, String call) {}

    /** Reads one of a class path's entries. */
    private interface Entry {
        Optional<byte[]> read(String name) throws IOException;
    }

    /** The entries are absolute. Whatever cannot be read is left for Java to complain of. */
    static Optional<Sign> inClass(String mainClass, List<String> classPath) {
        String main = mainClass.replace('.', '/');
        for (String entry : classPath) {
            Path path = OsText.path(entry);
            try (ZipFile jar = Files.isRegularFile(path) ? new ZipFile(path.toFile()) : null) {
                Entry classes = name -> jar == null ? inDirectory(entry, name + ".class") : inJar(jar, name + ".class");
                if (classes.read(main).isPresent()) {
                    return follow(main, classes);
                }
            } catch (IOException | IndexOutOfBoundsException e) {
                // The next entry may have it.
            }
        }
        return Optional.empty();
    }

    static Optional<Sign> inSource(String file) {
        try (InputStream in = Files.newInputStream(OsText.path(file))) {
            Matcher call = Pattern.compile("COMM_WORLD\\s*\\.\\s*(\\w+)\\s*\\(|\\.(Rank|getRank)\\(\\)")
                    .matcher(new String(in.readNBytes(MAX_SOURCE_BYTES), UTF_8)
                            .replaceAll("(?s)/\\*.*?\\*/|//[^\n]*", ""));
            return call.results()
                    .flatMap(found -> signOf(Objects.requireNonNullElse(found.group(1), found.group(2))).stream())
                    .findFirst();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    private static boolean isMpis(String name) {
        return name.startsWith("mpi/") && name.lastIndexOf('/') == 3 && !name.equals("mpi/MPIException");
    }

    private static Optional<Sign> signOf(String method) {
        return IN_BOTH.contains(method)
                ? Optional.empty()
                : Optional.of(new Sign(Character.isUpperCase(method.charAt(0)) ? Dialect.MPJ : Dialect.OMPI, method));
    }

    private static Optional<Sign> follow(String main, Entry classes) throws IOException {
        // Such as com/example/, which leaves out the libraries of a jar that has them all.
        String own = main.replaceFirst("^((?:[^/]+/){0,2}).*", "$1");
        List<String> names = new ArrayList<>(List.of(main));
        for (int i = 0; i < Math.min(names.size(), MAX_CLASSES); i++) {
            Optional<byte[]> file = classes.read(names.get(i));
            Constants constants = file.isEmpty() ? null : new Constants(file.get());
            for (int index = 1; constants != null && index < constants.tags.length; index++) {
                if (constants.tags[index] == METHOD && isMpis(constants.className(constants.first[index]))) {
                    Optional<Sign> sign = signOf(constants.texts[constants.first[constants.second[index]]]);
                    if (sign.isPresent()) {
                        return sign;
                    }
                } else if (constants.tags[index] == CLASS) {
                    String name = constants.className(index);
                    if (name.startsWith(own)
                            && !name.startsWith("java/")
                            && !name.startsWith("mpi/")
                            && !names.contains(name)) {
                        names.add(name);
                    }
                }
            }
        }
        return Optional.empty();
    }

    private static Optional<byte[]> inDirectory(String directory, String name) throws IOException {
        Path file = OsText.path(OsText.resolve(directory, name));
        return Files.isRegularFile(file) ? Optional.of(Files.readAllBytes(file)) : Optional.empty();
    }

    private static Optional<byte[]> inJar(ZipFile jar, String name) throws IOException {
        ZipEntry entry = jar.getEntry(name);
        return entry == null
                ? Optional.empty()
                : Optional.of(jar.getInputStream(entry).readAllBytes());
    }

    /** A class file's constant pool, by index. */
    private static final class Constants {
        final int[] tags;
        final int[] first;
        final int[] second;
        final String[] texts;

        Constants(byte[] classFile) throws IOException {
            DataInputStream in = new DataInputStream(new ByteArrayInputStream(classFile, 8, classFile.length));
            int count = in.readUnsignedShort();
            tags = new int[count];
            first = new int[count];
            second = new int[count];
            texts = new String[count];
            Arrays.fill(texts, "?");
            for (int index = 1; index < count; index++) {
                tags[index] = in.readUnsignedByte();
                switch (tags[index]) {
                    case TEXT -> texts[index] = in.readUTF();
                    case CLASS, 8, 16, 19, 20 -> first[index] = in.readUnsignedShort();
                    case 15 -> in.skipNBytes(3);
                    case 5, 6 -> {
                        in.skipNBytes(8);
                        index++;
                    }
                    default -> {
                        first[index] = in.readUnsignedShort();
                        second[index] = in.readUnsignedShort();
                    }
                }
            }
        }

        String className(int index) {
            return texts[first[index]];
        }
    }
}
