package jrun.launcher.plan.output;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import jrun.launcher.cli.TextFile;
import jrun.launcher.text.Text;
import jrun.os.OsText;
import jrun.os.ProcessLimits;

/** The files that output goes to. Several ranks may share one, and only the busiest are kept open. */
final class RankFiles {
    private static final int MAX_OPEN = 128;

    private final String directory;
    private final ProcessLimits limits;
    private final Map<String, Tagger> taggers = new HashMap<>();
    private final Map<String, OutputStream> open = new LinkedHashMap<>(MAX_OPEN, 1, true);

    RankFiles(String directory, ProcessLimits limits) {
        this.limits = limits;
        this.directory = directory;
    }

    /** Makes the file empty, and its directories too, unless it is already in use. */
    synchronized void create(String name) throws IOException {
        if (taggers.putIfAbsent(name, new Tagger()) != null) {
            return;
        }
        try {
            limits.createDirectories(path(name).getParent());
            OutputStream file = Channels.newOutputStream(limits.create(path(name)));
            if (Files.isRegularFile(path(name))) {
                file.close();
            } else {
                // The reader of a FIFO would take its closing for the end.
                keepOpen(name, file);
            }
        } catch (IOException e) {
            throw failure(name, e);
        }
    }

    /** @param tag empty for none */
    synchronized void write(String name, long source, byte[] tag, byte[] chunk) throws IOException {
        try {
            OutputStream file = open.get(name);
            if (file == null) {
                file = Files.newOutputStream(path(name), CREATE, APPEND);
                keepOpen(name, file);
            }
            file.write(
                    tag.length == 0
                            ? chunk
                            : Objects.requireNonNull(taggers.get(name)).tag(source, tag, chunk));
        } catch (IOException e) {
            throw failure(name, e);
        }
    }

    /** Closes them all, and reports the first that fails: some file systems tell of a full disk only now. */
    synchronized void close() throws IOException {
        IOException first = null;
        for (Map.Entry<String, OutputStream> file : open.entrySet()) {
            try {
                file.getValue().close();
            } catch (IOException e) {
                first = first == null ? failure(file.getKey(), e) : first;
            }
        }
        open.clear();
        if (first != null) {
            throw first;
        }
    }

    private void keepOpen(String name, OutputStream file) throws IOException {
        open.put(name, file);
        if (open.size() > MAX_OPEN) {
            Iterator<OutputStream> idlest = open.values().iterator();
            OutputStream evicted = idlest.next();
            idlest.remove();
            evicted.close();
        }
    }

    private Path path(String name) {
        return OsText.path(OsText.resolve(directory, name));
    }

    private static IOException failure(String name, IOException cause) {
        return new IOException("cannot write " + Text.quote(name) + ": " + TextFile.reason(cause), cause);
    }
}
