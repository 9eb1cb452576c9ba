package jrun.daemon.pmix;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import jrun.daemon.ExitStatus;
import jrun.daemon.message.JobChannel;
import jrun.daemon.os.OsText;
import jrun.daemon.os.Signal;
import jrun.daemon.os.Threads;
import jrun.daemon.os.Trouble;
import jrun.daemon.pmix.helper.Note;
import jrun.daemon.pmix.helper.Setup;
import jrun.daemon.wireup.Premises;
import jrun.daemon.wireup.RankSockets;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The daemon's end of the process that hosts libpmix. Threads wait on its pipes; listeners hear on the loop. */
final class Helper {
    private static final Logger LOG = LoggerFactory.getLogger("jrun.launch");
    private static final int MAX_LAST_WORDS_BYTES = 1000;

    /** Only past this many of the library's messages does a stalled reader of the output hold up fences and aborts. */
    private static final int MAX_UNSENT_TEXTS = 256;

    private final JobChannel channel;
    private final Premises premises;
    private final RankSockets sockets;
    private final String namespace;
    private final Supplier<Map<String, String>> rankEnvironment;

    /** Bounded by the job's size: each note answers the helper, or asks about one rank for one node. */
    private final BlockingQueue<Note> unsent = new LinkedBlockingQueue<>();

    private @Nullable Thread writer;
    private @Nullable PrivateLine line;
    private volatile int port;

    Helper(
            JobChannel channel,
            Premises premises,
            RankSockets sockets,
            String namespace,
            Supplier<Map<String, String>> rankEnvironment) {
        this.channel = channel;
        this.premises = premises;
        this.sockets = sockets;
        this.namespace = namespace;
        this.rankEnvironment = rankEnvironment;
    }

    void start(Listener listener) {
        try {
            line = new PrivateLine();
            int clientPort = line.port();
            writer = Threads.start("to the PMIx server", () -> run(clientPort, listener));
        } catch (IOException | OutOfMemoryError e) {
            listener.onLost("cannot start: " + Trouble.describe(e));
        }
    }

    void tell(Note note) {
        unsent.add(note);
    }

    /** Once it is ready. */
    RankSockets.Connection connect(RankSockets.Session session) throws IOException {
        if (line == null) {
            throw new IllegalStateException("the helper has not been started");
        }
        return sockets.attach(line.connect(port), connection -> session);
    }

    /** The helper ends with its stdin. If it is past that, the job's sweep ends it. */
    void close() {
        if (writer != null) {
            writer.interrupt();
        }
        if (line != null) {
            line.close();
        }
    }

    private void run(int clientPort, Listener listener) {
        Library library = Library.find(namespace, rankEnvironment.get());
        LOG.debug("job {}: starting a PMIx server on {}", channel.job(), library.file());
        try {
            Process process = premises.startJvm(jvmArguments(), library.environment());
            Threads.start("from the PMIx server", () -> listen(process, library, listener));
            write(process, Setup.of(channel, namespace, library.file(), premises.directory(), clientPort));
        } catch (IOException | OutOfMemoryError e) {
            channel.loop().execute(() -> listener.onLost("cannot start: " + Trouble.describe(e)));
        }
    }

    private List<String> jvmArguments() {
        return List.of(
                "--enable-native-access=ALL-UNNAMED",
                "-XX:-CreateCoredumpOnCrash",
                "-XX:ErrorFile=" + premises.directory() + "/pmix-crash",
                "jrun.daemon.pmix.helper.HelperMain");
    }

    private void write(Process process, Setup setup) {
        try (DataOutputStream out = new DataOutputStream(process.getOutputStream())) {
            setup.write(out);
            while (true) {
                out.flush();
                unsent.take().write(out);
            }
        } catch (IOException | InterruptedException over) {
            // If the helper has died, the thread that listens to it says so.
        }
    }

    private void listen(Process process, Library library, Listener listener) {
        StringBuilder lastWords = new StringBuilder();
        Semaphore room = new Semaphore(MAX_UNSENT_TEXTS);
        Thread scribe = Threads.start("stderr of the PMIx server", () -> keep(process.getErrorStream(), lastWords));
        try (DataInputStream in = new DataInputStream(process.getInputStream())) {
            while (true) {
                Note note = Note.read(in);
                if (note.kind() == Note.Kind.READY) {
                    port = note.subject();
                    LOG.debug("job {}: the PMIx server is ready; {}", channel.job(), note.text());
                }
                if (note.kind() == Note.Kind.STDOUT || note.kind() == Note.Kind.STDERR) {
                    room.acquireUninterruptibly();
                    channel.loop().execute(() -> listener.onText(note, room::release));
                } else {
                    channel.loop().execute(() -> listener.onNote(note));
                }
            }
        } catch (IOException ended) {
            String how = "(" + library.file() + ") " + obituary(process, scribe) + indented(lastWords.toString());
            channel.loop().execute(() -> listener.onLost(how));
        }
    }

    private static String obituary(Process process, Thread scribe) {
        try {
            int status = process.waitFor();
            scribe.join();
            return Signal.numbered(status - ExitStatus.SIGNAL_BASE)
                    .map(signal -> "died of " + signal)
                    .orElse("ended with status " + status);
        } catch (InterruptedException e) {
            throw new IllegalStateException("nothing interrupts this thread", e);
        }
    }

    private static void keep(InputStream stderr, StringBuilder lastWords) {
        byte[] bytes = new byte[MAX_LAST_WORDS_BYTES];
        try (stderr) {
            for (int count = stderr.read(bytes); count >= 0; count = stderr.read(bytes)) {
                String text = OsText.decode(bytes, 0, count);
                LOG.debug("the PMIx server says: {}", text.strip());
                lastWords.append(text).delete(0, Math.max(0, lastWords.length() - MAX_LAST_WORDS_BYTES));
            }
        } catch (IOException ended) {
            // There are no more.
        }
    }

    private static String indented(String text) {
        return text.isBlank() ? "" : ("; it said:\n" + text.strip()).replace("\n", "\n  ");
    }

    interface Listener {
        void onNote(Note note);

        /** A note for the output of a rank. {@code taken} runs when there is room for more. */
        void onText(Note note, Runnable taken);

        /** {@code how} ends a sentence about the server. */
        void onLost(String how);
    }
}
