package jrun.daemon;

import java.io.IOException;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * For {@code class-data.bash}: prints the classes that are to be archived whether a rehearsal uses them or not. A
 * single one that is missing makes a JVM open the jar, which costs as much as hundreds that are there.
 */
public final class ClassList {
    private ClassList() {}

    public static void main(String[] arguments) throws IOException {
        try (ZipFile jar = new ZipFile(System.getProperty("java.class.path"))) {
            jar.stream()
                    .map(ZipEntry::getName)
                    .filter(name -> name.matches("(jrun|com/fasterxml)/.*\\.class"))
                    .forEach(name -> System.out.println(name.replace(".class", "")));
        }
    }
}
