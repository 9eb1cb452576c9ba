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
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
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

    /** A program may have classes of its own in package {@code mpi}. */
    private static final Set<String> API = Set.of(
            "mpi/MPI",
            "mpi/Comm",
            "mpi/Intracomm",
            "mpi/Intercomm",
            "mpi/Cartcomm",
            "mpi/CartComm",
            "mpi/Request",
            "mpi/Datatype");

    // The tags of a class file's constants.
    private static final int TEXT = 1;
    private static final int CLASS = 7;
    private static final int METHOD = 10;

    private DialectSigns() {}

    /**
     * @param call one that only this dialect has
     * @param certain false for a guess from the text of a source
     */
    record Sign(Dialect dialect, String call, boolean certain) {}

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
                    return follow(main, jar == null ? "" : packageOf(main), classes)
                            .filter(sign -> sign.dialect == Dialect.OMPI || !bringsMpiJava(classPath));
                }
            } catch (IOException | IndexOutOfBoundsException e) {
                // The next entry may have it.
            }
        }
        return Optional.empty();
    }

    static Optional<Sign> inSource(String file) {
        try (InputStream in = Files.newInputStream(OsText.path(file))) {
            String code = new String(in.readNBytes(MAX_SOURCE_BYTES), UTF_8).replaceAll("(?s)/\\*.*?\\*/|//[^\n]*", "");
            return Stream.of("COMM_WORLD\\s*\\.\\s*(\\w+)\\s*\\(", "\\.(Rank)\\(\\)")
                    .filter(pattern -> code.contains("MPI"))
                    .flatMap(pattern -> Pattern.compile(pattern).matcher(code).results())
                    .flatMap(call -> signOf(call.group(1), false).stream())
                    .findFirst();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** Unlike MPJ Express, mpiJava can run on a native MPI library under jrun, so the application keeps it. */
    private static boolean bringsMpiJava(List<String> classPath) {
        return has(classPath, ApplicationJar.MPI_CLASS) && !has(classPath, ApplicationJar.MPJ_CLASS);
    }

    private static boolean has(List<String> classPath, String name) {
        return classPath.stream().anyMatch(entry -> {
            try (ZipFile jar = new ZipFile(OsText.path(entry).toFile())) {
                return jar.getEntry(name) != null;
            } catch (IOException noJar) {
                return Files.exists(OsText.path(OsText.resolve(entry, name)));
            }
        });
    }

    private static Optional<Sign> signOf(String method, boolean certain) {
        return IN_BOTH.contains(method)
                ? Optional.empty()
                : Optional.of(new Sign(
                        Character.isUpperCase(method.charAt(0)) ? Dialect.MPJ : Dialect.OMPI, method, certain));
    }

    /** Such as {@code com/example/}, which leaves out the libraries of a jar that has them all. */
    private static String packageOf(String main) {
        return main.replaceFirst("^((?:[^/]+/){0,2}).*", "$1");
    }

    private static Optional<Sign> follow(String main, String own, Entry classes) throws IOException {
        List<String> names = new ArrayList<>(List.of(main));
        for (int i = 0; i < Math.min(names.size(), MAX_CLASSES); i++) {
            // The API's own classes may be beside the program's, and call each other.
            Optional<byte[]> file = i > 0 && names.get(i).startsWith("mpi/") && !main.startsWith("mpi/")
                    ? Optional.empty()
                    : classes.read(names.get(i));
            Constants constants = file.isEmpty() ? null : new Constants(file.get());
            for (int index = 1; constants != null && index < constants.tags.length; index++) {
                if (constants.tags[index] == METHOD && API.contains(constants.className(constants.first[index]))) {
                    Optional<Sign> sign = signOf(constants.texts[constants.first[constants.second[index]]], true);
                    if (sign.isPresent()) {
                        return sign;
                    }
                } else if (constants.tags[index] == CLASS) {
                    String name = constants.className(index);
                    if (name.startsWith(own)
                            && !name.startsWith("java/")
                            && !API.contains(name)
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
