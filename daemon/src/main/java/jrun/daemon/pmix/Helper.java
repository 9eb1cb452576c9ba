package jrun.daemon.pmix;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import jrun.daemon.pmix.helper.HelperMessage;
import jrun.daemon.pmix.helper.Setup;
import jrun.daemon.wireup.JobResources;
import jrun.daemon.wireup.RankSockets;
import jrun.os.ErrorText;
import jrun.os.ExitStatus;
import jrun.os.OsText;
import jrun.os.Signal;
import jrun.os.Threads;
import jrun.protocol.JobChannel;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The daemon's end of the process that hosts libpmix. Threads wait on its pipes; {@link PmixServer} is called on the
 * loop.
 */
final class Helper {
    private static final Logger LOG = LoggerFactory.getLogger("jrun.launch");
    private static final int STDERR_TAIL_BYTES = 1000;

    /** Only past this many of the library's messages does a stalled reader of the output hold up fences and aborts. */
    private static final int MAX_UNSENT_TEXTS = 256;

    private final JobChannel channel;
    private final JobResources resources;
    private final RankSockets sockets;
    private final Supplier<Map<String, String>> rankEnvironment;

    /** Bounded by the job's size: each message answers the helper, or asks about one rank for one node. */
    private final BlockingQueue<HelperMessage> unsent = new LinkedBlockingQueue<>();

    private final SpareHelper spare;
    private volatile Optional<Process> adopted = Optional.empty();
    private @Nullable Thread writer;
    private @Nullable ReservedPort reservedPort;
    private volatile int port;
    private volatile @Nullable Library hosted;

    Helper(
            JobChannel channel,
            JobResources resources,
            RankSockets sockets,
            Supplier<Map<String, String>> rankEnvironment) {
        this.channel = channel;
        this.resources = resources;
        this.sockets = sockets;
        this.rankEnvironment = rankEnvironment;
        this.spare = new SpareHelper(channel.launch().uniqueId());
    }

    /** @param known the parent's, or empty to find the library that the ranks have loaded */
    void start(PmixServer server, Optional<Library> known) {
        if (known.isPresent()) {
            adopted = SpareHelper.takeFrom(
                    channel.launch().parent().orElseThrow().job().uniqueId());
        }
        try {
            reservedPort = new ReservedPort();
            int clientPort = reservedPort.port();
            writer = Threads.start("to the PMIx server", () -> run(clientPort, known, server));
        } catch (IOException | OutOfMemoryError e) {
            server.onLost("cannot start: " + ErrorText.describe(e));
        }
    }

    void tell(HelperMessage message) {
        unsent.add(message);
    }

    /** Once it is ready. */
    Library library() {
        return Objects.requireNonNull(hosted);
    }

    /** Once it is ready. */
    RankSockets.Connection connect(RankSockets.Session session) throws IOException {
        return sockets.attach(Objects.requireNonNull(reservedPort).connect(port), connection -> session);
    }

    /** Once it is ready, for a job that is likely to spawn. */
    void keepSpare() {
        spare.replenishSoon(() -> startJvm(library(), false));
    }

    /** The helper ends with its stdin. If it is past that, the job's sweep ends it, unless it was a spare. */
    void close() {
        if (writer != null) {
            writer.interrupt();
        }
        if (reservedPort != null) {
            reservedPort.close();
        }
        spare.close();
        adopted.ifPresent(Process::destroyForcibly);
    }

    private void run(int clientPort, Optional<Library> known, PmixServer server) {
        Optional<LoadedLibrary> loaded =
                known.isPresent() ? Optional.empty() : LoadedLibrary.find(channel.namespace(), "libpmix");
        Library library = known.orElseGet(() -> Library.of(loaded, rankEnvironment.get()));
        hosted = library;
        Optional<String> refusal = channel.launch().ulfm() && known.isEmpty()
                ? UlfmSupport.refusalOf(channel.namespace())
                : Optional.empty();
        if (refusal.isPresent()) {
            channel.loop().execute(() -> server.onUnfit(refusal.get()));
            return;
        }
        LOG.debug("job {}: starting a PMIx server on {}", channel.job(), library.file());
        try {
            Process process = adopted.isPresent() ? adopted.get() : startJvm(library, true);
            Threads.start("from the PMIx server", () -> listen(process, library, loaded, server));
            write(process, Setup.of(channel, resources.directory(), clientPort));
        } catch (IOException | OutOfMemoryError e) {
            channel.loop().execute(() -> server.onLost("cannot start: " + ErrorText.describe(e)));
        }
    }

    private Process startJvm(Library library, boolean forThisJob) throws IOException {
        Map<String, String> environment = new HashMap<>(library.environment());
        if (channel.launch().ulfm()) {
            // The launcher knows by fences that the ranks have wired up, so it must see those of a single node too.
            environment.put("PMIX_MCA_pmix_server_fence_localonly_opt", "0");
        }
        List<String> arguments = List.of(
                "--enable-native-access=ALL-UNNAMED",
                "-XX:-CreateCoredumpOnCrash",
                "-XX:ErrorFile=" + resources.directory() + "/pmix-crash",
                "jrun.daemon.pmix.helper.HelperMain",
                library.file(),
                resources.directory());
        return resources.startJvm(arguments, environment, forThisJob);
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

    private void listen(Process process, Library library, Optional<LoadedLibrary> loaded, PmixServer server) {
        StringBuilder stderrTail = new StringBuilder();
        Semaphore credit = new Semaphore(MAX_UNSENT_TEXTS);
        Thread stderrReader =
                Threads.start("stderr of the PMIx server", () -> keep(process.getErrorStream(), stderrTail));
        try (DataInputStream in = new DataInputStream(process.getInputStream())) {
            while (true) {
                HelperMessage message = HelperMessage.read(in);
                if (message.kind() == HelperMessage.Kind.READY) {
                    port = message.subject();
                    LOG.debug("job {}: the PMIx server is ready; {}", channel.job(), message.text());
                }
                if (message.kind() == HelperMessage.Kind.STDOUT || message.kind() == HelperMessage.Kind.STDERR) {
                    credit.acquireUninterruptibly();
                    channel.loop().execute(() -> server.onText(message, credit::release));
                } else {
                    channel.loop().execute(() -> server.onMessage(message));
                }
                if (message.kind() == HelperMessage.Kind.READY
                        && loaded.isPresent()
                        && loaded.get().programSpawns()) {
                    keepSpare();
                }
            }
        } catch (IOException ended) {
            String how =
                    "(" + library.file() + ") " + describeExit(process, stderrReader) + indented(stderrTail.toString());
            channel.loop().execute(() -> server.onLost(how));
        }
    }

    private static String describeExit(Process process, Thread stderrReader) {
        try {
            int status = process.waitFor();
            stderrReader.join();
            return Signal.numbered(status - ExitStatus.SIGNAL_BASE)
                    .map(signal -> "died of " + signal)
                    .orElse("ended with status " + status);
        } catch (InterruptedException e) {
            throw new IllegalStateException("nothing interrupts this thread", e);
        }
    }

    private static void keep(InputStream stderr, StringBuilder stderrTail) {
        byte[] bytes = new byte[STDERR_TAIL_BYTES];
        try (stderr) {
            for (int count = stderr.read(bytes); count >= 0; count = stderr.read(bytes)) {
                String text = OsText.decode(bytes, 0, count);
                LOG.debug("the PMIx server says: {}", text.strip());
                stderrTail.append(text).delete(0, Math.max(0, stderrTail.length() - STDERR_TAIL_BYTES));
            }
        } catch (IOException ended) {
            // There are no more.
        }
    }

    private static String indented(String text) {
        return text.isBlank() ? "" : ("; it said:\n" + text.strip()).replace("\n", "\n  ");
    }
}
