package jrun.junit;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.List;

/** Loads a rank's own copy of every class but those of the JDK, of the test libraries, and of the MPI engine. */
final class RankLoader extends ClassLoader {
    /** The test's JVM must know a rank's failures and annotations for its own. */
    private static final List<String> SHARED = List.of(
            "org.junit.",
            "org.opentest4j.",
            "org.jacoco.",
            "com.intellij.rt.",
            "mpi.internal.",
            "jrun.api.",
            "jrun.net.");

    private final ClassLoader source;

    RankLoader(int rank, ClassLoader source) {
        super("rank " + rank, source);
        this.source = source;
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        Class<?> original = source.loadClass(name);
        ClassLoader owner = original.getClassLoader();
        URL file = source.getResource(name.replace('.', '/') + ".class");
        if (owner == null
                || file == null
                || file.getProtocol().equals("jrt")
                || SHARED.stream().anyMatch(name::startsWith)) {
            return original;
        }
        try (InputStream in = file.openStream()) {
            byte[] bytes = in.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length, original.getProtectionDomain());
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }
}
