package jrun.os.exec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static jrun.os.ExitStatus.NOT_EXECUTABLE;
import static jrun.os.ExitStatus.NOT_FOUND;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import jrun.os.ErrorText;
import jrun.os.OsText;
import jrun.os.Self;

/** Says why the kernel would not run a program. Its own "no such file" stands for half a dozen different faults. */
public final class Executables {
    /** Holds a first line, and an ELF file's headers with the name of its loader. */
    private static final int HEAD_BYTES = 4096;

    /** An ELF header and one segment's. */
    private static final int LEAST_ELF_BYTES = 120;

    private static final int MAX_INTERPRETERS = 4;
    private static final String BYTE_ORDER_MARK = "\u00EF\u00BB\u00BF";
    private static final String ELF = "\u007FELF";

    private Executables() {}

    /**
     * For a name that leads to no file, as far as this user can see.
     *
     * @param what how the message calls it
     * @param where what follows "not found"
     */
    public static CannotStartException absent(String what, String absoluteName, String where) {
        Path file = OsText.path(absoluteName);
        try {
            if (Files.isSymbolicLink(file)) {
                return new CannotStartException(
                        what + " is a link to " + Files.readSymbolicLink(file) + ", which leads nowhere", NOT_FOUND);
            }
        } catch (IOException e) {
            return new CannotStartException(what + " is a link that cannot be read: " + e.getMessage(), NOT_FOUND);
        }
        for (Path above = file.getParent(); above != null; above = above.getParent()) {
            if (Files.isDirectory(above) && !Files.isExecutable(above)) {
                return new CannotStartException(
                        what + " cannot be reached: permission to enter " + above + " is denied", NOT_EXECUTABLE);
            }
        }
        return new CannotStartException(what + " not found" + where, NOT_FOUND);
    }

    /** The end of a sentence about a file that may not be executed. */
    static String whyNotPermitted(String absoluteName) {
        try {
            Map<String, Object> file = Files.readAttributes(OsText.path(absoluteName), "unix:uid,mode");
            int mode = (int) Objects.requireNonNull(file.get("mode"));
            boolean own = Objects.equals(file.get("uid"), Self.userId()) || Self.userId() == 0;
            if ((mode & (own ? 0b001_000_000 : 0b001)) != 0) {
                return ", since its file system is mounted noexec; copy it to another";
            } else if (!own) {
                return " by you; its owner can allow that with chmod a+x " + OsText.quote(absoluteName);
            }
        } catch (IOException e) {
            return ": " + ErrorText.describe(e);
        }
        return "; try chmod +x " + OsText.quote(absoluteName);
    }

    /** Refuses an executable file whose interpreter, line ends or format would keep it from starting. */
    public static void check(String name, String absoluteName, String directory) throws CannotStartException {
        Optional<String> fault = fault(absoluteName, directory, MAX_INTERPRETERS);
        if (fault.isPresent()) {
            throw new CannotStartException("program '" + name + "' " + fault.get(), NOT_EXECUTABLE);
        }
    }

    private static Optional<String> fault(String file, String directory, int interpretersLeft) {
        byte[] head = head(file);
        String text = new String(head, ISO_8859_1);
        if (text.startsWith("#!")) {
            return scriptFault(OsText.decode(head).split("\n", 2)[0], directory, interpretersLeft);
        } else if (text.startsWith(ELF)) {
            return head.length < LEAST_ELF_BYTES
                    ? Optional.of("is cut short after " + head.length + " bytes; copy or build it again")
                    : Elf.parse(head).flatMap(Executables::elfFault);
        } else if (text.startsWith(BYTE_ORDER_MARK + "#!") && !text.split("\n", 2)[0].endsWith("sh")) {
            // A file whose first line the kernel does not know goes to sh, which suits a shell script.
            return Optional.of("begins with a byte-order mark, which hides its #! line; save it without one");
        } else if (text.startsWith("\u00FF\u00FE") || text.startsWith("\u00FE\u00FF")) {
            return Optional.of("is saved as UTF-16; save it as UTF-8");
        } else if (text.split("\n", 2)[0].indexOf(0) >= 0 && !mayBeEmulated(head)) {
            return Optional.of("is " + format(text) + ", which Linux cannot run");
        }
        return Optional.empty();
    }

    private static Optional<String> scriptFault(String firstLine, String directory, int interpretersLeft) {
        String[] words = firstLine.substring(2).stripLeading().split("[ \t]+", -1);
        // As an option or a comment of some interpreters, a carriage return does no harm.
        boolean namesProgram = words.length == 1 || (words.length == 2 && words[0].endsWith("/env"));
        if (firstLine.indexOf('\r') >= 0 && namesProgram) {
            return Optional.of(
                    "has " + (firstLine.endsWith("\r") ? "Windows line ends (CRLF)" : "old Mac line ends (CR)")
                            + ", so the name of its interpreter ends in a carriage return; save it with"
                            + " LF line ends, as dos2unix does");
        }
        String interpreter = OsText.resolve(directory, words[0]);
        if (words[0].isEmpty() || words[0].indexOf(0) >= 0 || interpretersLeft == 0) {
            return Optional.empty();
        }
        String needs = "names the interpreter " + words[0] + " on its first line, which ";
        Path file = OsText.path(interpreter);
        if (!Files.isRegularFile(file) || !Files.isExecutable(file)) {
            return Optional.of(needs + (Files.exists(file) ? "is not executable" : "this host does not have"));
        }
        return fault(interpreter, directory, interpretersLeft - 1).map(needs::concat);
    }

    private static Optional<String> elfFault(Elf program) {
        Elf own = Elf.parse(head("/proc/self/exe")).orElse(program);
        if (!program.isProgram()) {
            return Optional.of("is an object file or a core dump, not a linked program");
        } else if (!program.runsBeside(own)) {
            return mayBeEmulated(ELF.getBytes(ISO_8859_1))
                    ? Optional.empty()
                    : Optional.of("is built for " + program.machineName() + ", and this host is " + own.machineName());
        }
        return program.loader()
                .filter(loader -> loader.startsWith("/") && !Files.exists(OsText.path(loader)))
                .map(loader -> "needs the loader " + loader
                        + " as its interpreter, which this host does not have; it was built for"
                        + " another system or C library");
    }

    private static String format(String text) {
        if (text.startsWith("MZ")) {
            return "a Windows program";
        } else if (text.startsWith("\u00CF\u00FA\u00ED\u00FE")) {
            return "a macOS program";
        }
        return text.startsWith("PK")
                ? "a zip or jar file without .jar in its name"
                : "binary data in an unknown format";
    }

    /** Whether the kernel has been taught a format that begins like this, as for qemu or wine. */
    private static boolean mayBeEmulated(byte[] head) {
        String magic = "magic " + HexFormat.of().formatHex(head, 0, Math.min(2, head.length));
        for (File format : Objects.requireNonNullElse(new File("/proc/sys/fs/binfmt_misc").listFiles(), new File[0])) {
            String rule = new String(head(format.getPath()), ISO_8859_1);
            if (rule.startsWith("enabled") && (rule.contains(magic) || rule.contains("\nextension "))) {
                return true;
            }
        }
        return false;
    }

    /** Nothing if it may not be read, as a program that may only be executed. */
    private static byte[] head(String file) {
        try (InputStream in = Files.newInputStream(OsText.path(file))) {
            return in.readNBytes(HEAD_BYTES);
        } catch (IOException unreadable) {
            return new byte[0];
        }
    }
}
