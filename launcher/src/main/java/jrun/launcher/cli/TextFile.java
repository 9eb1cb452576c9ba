package jrun.launcher.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.ContentReference;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.json.ByteSourceJsonBootstrapper;
import com.fasterxml.jackson.core.util.BufferRecycler;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import jrun.launcher.text.Text;
import jrun.os.OsText;

/** The one reader of files that people write by hand, in whatever encoding and line ending their editor chose. */
public final class TextFile {
    private static final int MAX_BYTES = 64 << 20;
    /** Byte-order marks, which joined files have in the middle too; a zero-width space; DOS's end of file. */
    static final String INVISIBLE = "\uFEFF\u200B\u001A";

    private static final String NO_BREAK_SPACES = "\u00A0\u2007\u202F";
    static final String NOT_TEXT = "this is not a text file: it has a NUL byte";

    private TextFile() {}

    /** Which comments a kind of file has. */
    public enum Comments {
        NONE,
        /** From a {@code #} that begins a word. */
        HASH,
        /** From any {@code #}, and both of the kinds that C has. */
        HASH_AND_C
    }

    /** A line that has something on it, without its comments and outer blanks. */
    public record Line(String file, int number, String text) {
        public String at() {
            return file + ":" + number;
        }

        public UsageException refusal(String why) {
            return new UsageException(at() + ": " + why);
        }

        Value value(Option option, String name, String given) {
            return new Value(option, at() + ": " + name, List.of(given));
        }
    }

    /** Reads a file that messages will call a {@code kind}. */
    public static List<Line> read(String kind, String name, String directory, Comments comments) throws UsageException {
        Awaited.set(name);
        String cannot = "cannot read " + kind + " " + Text.quote(name) + ": ";
        try (InputStream in = open(OsText.path(OsText.resolve(directory, name)))) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new UsageException(cannot + "it is larger than " + (MAX_BYTES >> 20) + " MiB");
            }
            return lines(name, bytes, comments);
        } catch (IOException e) {
            throw new UsageException(cannot + reason(e));
        }
    }

    /** It may be a pipe, on which Java 21's own stream would seek in {@code readNBytes}; the wrapper only reads. */
    static InputStream open(Path file) throws IOException {
        return new DataInputStream(Files.newInputStream(file));
    }

    /** A file of settings, which need not exist. */
    static List<Line> settings(String absoluteName, Comments comments) throws UsageException {
        Awaited.set(absoluteName);
        return Files.exists(OsText.path(absoluteName))
                ? read("the settings in", absoluteName, "/", comments)
                : List.of();
    }

    /** Why a file could not be used, in the words of the shell rather than of Java. */
    public static String reason(IOException e) {
        if (e instanceof NoSuchFileException) {
            return "no such file";
        }
        if (e instanceof AccessDeniedException) {
            return "permission denied";
        }
        String reason = e instanceof FileSystemException failure ? failure.getReason() : e.getMessage();
        return reason == null ? "a file is in the way" : reason.toLowerCase(Locale.ROOT);
    }

    public static List<Line> lines(String name, byte[] bytes, Comments comments) throws UsageException {
        String text = decode(name, bytes).replace("\r\n", "\n").replace('\r', '\n');
        List<Line> lines = new ArrayList<>();
        int number = 0;
        int openComment = 0;
        for (String raw : text.split("\n", -1)) {
            number++;
            StringBuilder kept = new StringBuilder();
            for (int i = 0; i < raw.length(); i++) {
                char c = raw.charAt(i);
                boolean wordStart = kept.isEmpty() || Character.isWhitespace(kept.charAt(kept.length() - 1));
                boolean cStyle = comments == Comments.HASH_AND_C;
                if (c == 0) {
                    throw new Line(name, number, raw).refusal(NOT_TEXT);
                } else if (openComment > 0) {
                    if (raw.startsWith("*/", i)) {
                        openComment = 0;
                        i++;
                    }
                } else if ((c == '#' && comments != Comments.NONE && (wordStart || cStyle))
                        || (cStyle && wordStart && raw.startsWith("//", i))) {
                    break;
                } else if (cStyle && wordStart && raw.startsWith("/*", i)) {
                    openComment = number;
                    i++;
                } else if (INVISIBLE.indexOf(c) < 0) {
                    kept.append(NO_BREAK_SPACES.indexOf(c) < 0 ? c : ' ');
                }
            }
            String content = kept.toString().strip();
            if (!content.isEmpty()) {
                lines.add(new Line(name, number, content));
            }
        }
        if (openComment > 0) {
            throw new Line(name, openComment, "").refusal("this /* comment is never closed");
        }
        return lines;
    }

    /** A name in UTF-8 may hold any bytes, as it may on the command line. */
    private static String decode(String name, byte[] bytes) throws UsageException {
        Charset charset = charsetOf(name, bytes);
        return charset.equals(UTF_8) ? OsText.decode(bytes) : new String(bytes, charset);
    }

    /** Jackson tells UTF-8, UTF-16 and UTF-32 apart, with or without a byte-order mark, by the first four bytes. */
    static Charset charsetOf(String name, byte[] bytes) throws UsageException {
        byte[] first = {' ', ' ', ' ', ' '};
        System.arraycopy(bytes, 0, first, 0, Math.min(bytes.length, first.length));
        try (IOContext context =
                new IOContext(null, null, null, new BufferRecycler(), ContentReference.unknown(), false)) {
            return Charset.forName(new ByteSourceJsonBootstrapper(context, first, 0, first.length)
                    .detectEncoding()
                    .getJavaName());
        } catch (IOException zerosInNoKnownOrder) {
            throw new Line(name, 1, "").refusal(NOT_TEXT);
        }
    }
}
