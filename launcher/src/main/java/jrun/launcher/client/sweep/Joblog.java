package jrun.launcher.client.sweep;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import jrun.launcher.cli.Awaited;
import jrun.launcher.cli.SweepFile;
import jrun.launcher.cli.TextFile;
import jrun.launcher.cli.UsageException;
import jrun.launcher.console.Streams;
import jrun.launcher.text.Text;
import jrun.os.ExitStatus;
import jrun.os.OsText;
import jrun.protocol.json.Json;

/**
 * The file of {@code --joblog}, which is only ever added to. What has succeeded in it is indexed in a temporary file,
 * by line number, so that no length of sweep needs more memory. All calls block.
 */
final class Joblog {
    private static final String FIRST_BYTES = "{\"line\":";

    private static final JsonFactory JSON = new JsonFactory();

    private final String name;
    private final FileChannel log;
    private final Optional<FileChannel> succeeded;

    private Joblog(String name, FileChannel log, Optional<FileChannel> succeeded) {
        this.name = name;
        this.log = log;
        this.succeeded = succeeded;
    }

    /** It refuses a file that is no joblog, and takes off a last line that a KILL has torn. */
    static Joblog open(String name, boolean resume, String directory, String temporary, Streams streams)
            throws UsageException {
        Awaited.set(name);
        Path file = OsText.path(OsText.resolve(directory, name));
        try {
            if (Files.exists(file) && !Files.isRegularFile(file) && !resume) {
                return new Joblog(name, FileChannel.open(file, StandardOpenOption.APPEND), Optional.empty());
            }
            if (Files.isRegularFile(file) && (streams.isOpenAs(file, 1) || streams.isOpenAs(file, 2))) {
                throw new UsageException("the joblog " + Text.quote(name) + " is also the file of the jobs' output");
            }
            FileChannel log = FileChannel.open(
                    file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
            Joblog joblog = new Joblog(name, log, resume ? Optional.of(newIndex(temporary)) : Optional.empty());
            joblog.lock();
            joblog.readRecords();
            return joblog;
        } catch (IOException e) {
            throw new UsageException("cannot use the joblog " + Text.quote(name) + ": " + TextFile.reason(e));
        }
    }

    /** Only if the line is still the same. */
    boolean hasSucceeded(SweepFile.Line line) throws UsageException {
        ByteBuffer known = ByteBuffer.allocate(Long.BYTES);
        try {
            return succeeded.isPresent()
                    && succeeded.get().read(known, line.number() * Long.BYTES) == Long.BYTES
                    && known.getLong(0) == digest(line.text());
        } catch (IOException e) {
            throw new UsageException("cannot read the joblog's index: " + TextFile.reason(e), ExitStatus.JRUN_FAILED);
        }
    }

    synchronized void add(LineResult result) throws UsageException {
        ByteBuffer record = UTF_8.encode(Json.toText(result) + "\n");
        try {
            while (record.hasRemaining()) {
                log.write(record);
            }
        } catch (IOException e) {
            takeBack(record.position());
            throw new UsageException(
                    "cannot write the joblog " + Text.quote(name) + ": " + TextFile.reason(e), ExitStatus.JRUN_FAILED);
        }
    }

    /** A disk that is full may not stay so, and the next record must not be joined to part of this one. */
    private void takeBack(int bytes) {
        try {
            log.truncate(log.position() - bytes);
        } catch (IOException | IllegalArgumentException notAFile) {
            // Nothing resumes from a pipe or a device.
        }
    }

    private static FileChannel newIndex(String temporary) throws UsageException {
        try {
            return Spool.newFile(temporary);
        } catch (IOException e) {
            throw new UsageException(
                    "--resume cannot write in " + temporary + ": " + TextFile.reason(e) + "; set TMPDIR");
        }
    }

    private void lock() throws UsageException {
        try {
            if (log.tryLock() == null) {
                throw new UsageException("another sweep is writing the joblog " + Text.quote(name));
            }
        } catch (IOException noLocksHere) {
            // Many parallel file systems have none.
        }
    }

    private void readRecords() throws IOException, UsageException {
        InputStream in = new BufferedInputStream(Channels.newInputStream(log));
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        long whole = 0;
        long number = 1;
        for (int next = in.read(); next >= 0; next = in.read()) {
            line.write(next);
            if (next == '\n') {
                take(line.toString(UTF_8), number++);
                whole += line.size();
                line.reset();
            } else if (line.size() == FIRST_BYTES.length() + 1) {
                requireRecord(line.toString(UTF_8).replace("\uFEFF", ""), number);
            }
        }
        requireRecord(line.toString(UTF_8), number);
        log.truncate(whole).position(whole);
    }

    /** A file system that has lost power may leave zeros in place of the last bytes. */
    private void requireRecord(String beginning, long number) throws UsageException {
        String text = beginning.replace("\0", "");
        if (!text.startsWith(FIRST_BYTES) && !FIRST_BYTES.startsWith(text)) {
            throw notARecord(number);
        }
    }

    /** By the names of its fields, since a later release may have added some. */
    private void take(String record, long number) throws IOException, UsageException {
        Map<String, String> fields = new HashMap<>();
        try (JsonParser in = JSON.createParser(record.replace("\uFEFF", ""))) {
            if (in.nextToken() == null) {
                return;
            }
            for (String field = in.nextFieldName(); field != null; field = in.nextFieldName()) {
                fields.put(field, in.nextToken().isScalarValue() ? in.getText() : "");
                in.skipChildren();
            }
        } catch (JsonProcessingException e) {
            throw notARecord(number);
        }
        int line = Text.number(fields.getOrDefault("line", ""));
        if (line < 1 || !fields.containsKey("status")) {
            throw notARecord(number);
        } else if (succeeded.isPresent()) {
            long mark = fields.get("status").equals("0") ? digest(fields.getOrDefault("command", "")) : 0;
            succeeded.get().write(ByteBuffer.allocate(Long.BYTES).putLong(0, mark), (long) line * Long.BYTES);
        }
    }

    private UsageException notARecord(long number) {
        return new UsageException(
                name + ":" + number + ": this is no record of a joblog; mend it, or name another file");
    }

    private static long digest(String command) {
        return UUID.nameUUIDFromBytes(OsText.encode(command)).getMostSignificantBits();
    }
}
