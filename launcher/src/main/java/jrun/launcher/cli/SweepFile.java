package jrun.launcher.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.SequenceInputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import jrun.launcher.text.Text;
import jrun.os.OsText;
import org.jspecify.annotations.Nullable;

/** The lines of a sweep, one at a time, in the encodings and line endings that {@link TextFile} takes. It blocks. */
public final class SweepFile {
    private static final int MAX_LINE_LENGTH = 1 << 20;
    private static final int ENCODING_BYTES = 4;

    /** As a line's program, one of these would run its job once for every slot. */
    private static final Set<String> LAUNCHERS = Set.of("jrun", "mpirun", "mpiexec");

    private final String name;
    private final InputStream bytes;
    private @Nullable Reader text;
    private boolean utf8;
    private boolean afterReturn;
    private long number;

    /** A line that has something on it. One that is too long has been cut. */
    public record Line(long number, String text, boolean tooLong) {
        public List<String> words() throws UsageException {
            if (tooLong) {
                throw new UsageException("it is longer than " + (MAX_LINE_LENGTH >> 20) + " MiB");
            } else if (text.indexOf(0) >= 0) {
                throw new UsageException(TextFile.NOT_TEXT);
            }
            List<String> words =
                    ShellWords.split(text, true).orElseThrow(() -> new UsageException(ShellWords.UNCLOSED));
            if (words.isEmpty()) {
                return words;
            } else if (text.endsWith(" \\") && words.get(words.size() - 1).equals("\\")) {
                throw new UsageException("a line cannot be continued on the next");
            } else if (LAUNCHERS.contains(words.get(0).substring(words.get(0).lastIndexOf('/') + 1))) {
                throw new UsageException("a line has only the arguments; take away its " + Text.quote(words.get(0)));
            }
            return words;
        }
    }

    private SweepFile(String name, InputStream bytes) {
        this.name = name;
        this.bytes = bytes;
    }

    /** {@code -} stands for stdin. */
    public static SweepFile open(String name, String directory) throws UsageException {
        Awaited.set(name);
        Path file = OsText.path(OsText.resolve(directory, name));
        try {
            if (!name.equals("-") && Files.isDirectory(file)) {
                throw new IOException("is a directory");
            }
            return new SweepFile(name, name.equals("-") ? System.in : TextFile.open(file));
        } catch (IOException e) {
            throw cannotRead(name, e);
        }
    }

    /** Empty at the end. Blank lines and comments are passed over, and counted. */
    public Optional<Line> next() throws UsageException {
        try {
            for (Optional<Line> line = read(); line.isPresent(); line = read()) {
                if (!line.get().text.isEmpty() && !line.get().text.startsWith("#")) {
                    return line;
                }
            }
            return Optional.empty();
        } catch (IOException e) {
            throw cannotRead(name, e);
        }
    }

    private Optional<Line> read() throws IOException, UsageException {
        Reader in = reader();
        StringBuilder raw = new StringBuilder();
        int c = in.read();
        c = afterReturn && c == '\n' ? in.read() : c;
        if (c < 0) {
            return Optional.empty();
        }
        for (; c >= 0 && c != '\n' && c != '\r'; c = in.read()) {
            if (raw.length() <= MAX_LINE_LENGTH) {
                raw.append((char) c);
            }
        }
        afterReturn = c == '\r';
        String line = utf8 ? OsText.decode(raw.toString().getBytes(StandardCharsets.ISO_8859_1)) : raw.toString();
        int from = 0;
        while (from < line.length() && TextFile.INVISIBLE.indexOf(line.charAt(from)) >= 0) {
            from++;
        }
        return Optional.of(new Line(++number, line.substring(from).stripLeading(), raw.length() > MAX_LINE_LENGTH));
    }

    /** UTF-8 is read byte by byte, since an argument may hold any. */
    private Reader reader() throws IOException, UsageException {
        if (text == null) {
            byte[] first = bytes.readNBytes(ENCODING_BYTES);
            Charset charset = TextFile.charsetOf(name, first);
            InputStream all = new SequenceInputStream(new ByteArrayInputStream(first), bytes);
            utf8 = charset.equals(UTF_8);
            text = new BufferedReader(new InputStreamReader(all, utf8 ? StandardCharsets.ISO_8859_1 : charset));
        }
        return text;
    }

    private static UsageException cannotRead(String name, IOException cause) {
        return new UsageException("cannot read the sweep " + Text.quote(name) + ": " + TextFile.reason(cause));
    }
}
