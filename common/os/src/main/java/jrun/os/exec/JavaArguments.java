package jrun.os.exec;

import java.util.List;
import java.util.OptionalInt;
import java.util.Set;

/**
 * The parts of a {@code java} command's arguments, by position.
 *
 * @param main where the jar, module, class or source file is named; the size of the list if none is
 * @param classPath the argument that ends with the class path, if there is one
 * @param modulePath the same for the module path
 */
public record JavaArguments(Mode mode, int main, OptionalInt classPath, OptionalInt modulePath) {
    private static final Set<String> CLASS_PATH = Set.of("-cp", "-classpath", "--class-path");
    private static final Set<String> WITH_VALUE = Set.of(
            "--upgrade-module-path",
            "--add-modules",
            "--limit-modules",
            "--add-exports",
            "--add-opens",
            "--add-reads",
            "--patch-module",
            "--enable-native-access",
            "--source");

    public enum Mode {
        JAR,
        /** A class or a source file. */
        CLASS_PATH,
        /** A module, or whatever an argument file says. */
        OTHER
    }

    public static JavaArguments of(List<String> arguments) {
        Mode mode = Mode.CLASS_PATH;
        OptionalInt classPath = OptionalInt.empty();
        OptionalInt modulePath = OptionalInt.empty();
        int at = 0;
        for (; at < arguments.size(); at++) {
            String word = arguments.get(at);
            if (word.equals("-jar")) {
                mode = Mode.JAR;
            } else if (word.startsWith("--module=")) {
                return new JavaArguments(Mode.OTHER, at, classPath, modulePath);
            } else if (word.equals("-m") || word.equals("--module") || word.startsWith("@")) {
                mode = Mode.OTHER;
            } else if (word.startsWith("--class-path=") || word.startsWith("-Djava.class.path=")) {
                classPath = OptionalInt.of(at);
            } else if (at + 1 < arguments.size() && CLASS_PATH.contains(word)) {
                classPath = OptionalInt.of(++at);
            } else if (word.startsWith("--module-path=")) {
                modulePath = OptionalInt.of(at);
            } else if (at + 1 < arguments.size() && (word.equals("-p") || word.equals("--module-path"))) {
                modulePath = OptionalInt.of(++at);
            } else if (at + 1 < arguments.size() && WITH_VALUE.contains(word)) {
                at++;
            } else if (!word.startsWith("-")) {
                break;
            }
        }
        return new JavaArguments(at < arguments.size() ? mode : Mode.OTHER, at, classPath, modulePath);
    }
}
