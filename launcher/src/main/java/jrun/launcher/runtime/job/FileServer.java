package jrun.launcher.runtime.job;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import jrun.os.ErrorText;
import jrun.os.ExitStatus;
import jrun.os.OsText;
import jrun.os.Threads;
import jrun.protocol.JobOrder;
import jrun.protocol.JobOrder.FilePiece;
import jrun.protocol.JobReport.FileWanted;
import jrun.protocol.spec.Bundle;
import jrun.protocol.spec.Shipment;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;
import jrun.rml.Names;
import org.jspecify.annotations.Nullable;

/**
 * Sends the job's files to the daemons that lack them. It waits until all have said what they want next, and then
 * broadcasts one file to all that want it. So each link of the tree carries a file once, and all links carry it at the
 * same time.
 */
final class FileServer {
    /** After this, a daemon that is slow to say what it wants gets a copy of its own. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    /** Not {@code Comparator.comparing}, whose lambdas no class-data archive can hold. */
    private static final Comparator<FileWanted> IN_ORDER = (a, b) ->
            a.bundle() == b.bundle() ? Integer.compare(a.file(), b.file()) : Integer.compare(a.bundle(), b.bundle());

    private final JobDaemons daemons;
    private final EventLoop loop;
    private final Consumer<Cause> failed;
    private final Runnable activity;
    private final NavigableMap<FileWanted, Set<Integer>> wanting = new TreeMap<>(IN_ORDER);

    /** The daemons that are waiting for a file, or want no more. */
    private final Set<Integer> heard = new HashSet<>();

    private @Nullable Transfer transfer;
    private @Nullable ExecutorService reader;
    private Timer patience = Timer.NONE;
    private boolean closed;

    /** Belongs to the reading thread. */
    private final Map<Integer, Bundle> bundles = new HashMap<>();

    FileServer(JobDaemons daemons, EventLoop loop, Consumer<Cause> failed, Runnable activity) {
        this.daemons = daemons;
        this.loop = loop;
        this.failed = failed;
        this.activity = activity;
    }

    void onWanted(int daemon, FileWanted wanted) {
        wanting.computeIfAbsent(wanted, first -> new HashSet<>()).add(daemon);
        onReady(daemon);
    }

    void onReady(int daemon) {
        heard.add(daemon);
        if (transfer != null) {
            transfer.leave(daemon);
        }
        beginIfDue();
    }

    void onTaken(int daemon, int pieces) {
        if (transfer != null) {
            transfer.onTaken(daemon, pieces);
        }
    }

    void close() {
        closed = true;
        patience.cancel();
        if (reader != null) {
            reader.shutdownNow();
        }
    }

    private void beginIfDue() {
        if (transfer != null || wanting.isEmpty() || closed) {
            return;
        } else if (heard.size() >= daemons.active().size()) {
            begin();
        } else if (patience.equals(Timer.NONE)) {
            patience = loop.schedule(PATIENCE, () -> {
                // Those that are late have been waited for once.
                heard.addAll(daemons.active());
                begin();
            });
        }
    }

    private void begin() {
        patience.cancel();
        patience = Timer.NONE;
        Map.Entry<FileWanted, Set<Integer>> next = wanting.pollFirstEntry();
        heard.removeAll(next.getValue());
        transfer = new Transfer(next.getKey(), next.getValue());
        transfer.readOn();
    }

    private List<String> filesOf(int bundle) {
        return Bundle.group(daemons.launch().spec().shipments()).get(bundle).stream()
                .map(Shipment::source)
                .toList();
    }

    /** One file or listing, on its way to those who wanted it when it began. */
    private final class Transfer {
        private final FileWanted file;
        private final Names targets;
        private final Map<Integer, Integer> takenByDaemon = new HashMap<>();

        /** How many daemons have taken each count of pieces. */
        private final NavigableMap<Integer, Integer> counts = new TreeMap<>();

        private int sent;
        private boolean reading;

        Transfer(FileWanted file, Set<Integer> receivers) {
            this.file = file;
            this.targets = Names.of(receivers);
            receivers.forEach(daemon -> takenByDaemon.put(daemon, 0));
            counts.put(0, receivers.size());
        }

        void onTaken(int daemon, int pieces) {
            if (takenByDaemon.containsKey(daemon)) {
                counts.merge(pieces, 1, Integer::sum);
                forget(takenByDaemon.put(daemon, pieces));
            }
        }

        void leave(int daemon) {
            forget(takenByDaemon.remove(daemon));
        }

        private void forget(@Nullable Integer taken) {
            if (taken != null) {
                counts.computeIfPresent(taken, (same, count) -> count == 1 ? null : count - 1);
                readOn();
            }
        }

        void readOn() {
            if (reading || closed) {
                return;
            } else if (counts.isEmpty()) {
                finish();
            } else if (sent < counts.firstKey() + FilePiece.WINDOW) {
                reading = true;
                if (reader == null) {
                    reader = Executors.newSingleThreadExecutor(work -> Threads.create("files", work));
                }
                int number = sent++;
                reader.execute(() -> read(number));
            }
        }

        private void read(int number) {
            try {
                Bundle bundle = bundles.get(file.bundle());
                if (bundle == null) {
                    bundle = Bundle.of(filesOf(file.bundle()));
                    bundles.put(file.bundle(), bundle);
                }
                if (file.file() == FileWanted.LISTING) {
                    JobOrder listing = new JobOrder.BundleListing(daemons.job(), bundle);
                    loop.execute(() -> send(listing, true));
                    return;
                }
                long offset = (long) number * FilePiece.BYTES;
                byte[] data;
                try (InputStream in = Channels.newInputStream(
                        FileChannel.open(OsText.path(filesOf(file.bundle()).get(file.file())))
                                .position(offset))) {
                    data = in.readNBytes(FilePiece.BYTES);
                }
                boolean last = data.length == 0
                        || offset + data.length
                                >= bundle.entries().get(file.file()).size();
                loop.execute(() -> send(new FilePiece(daemons.job(), number, data), last));
            } catch (IOException e) {
                Cause cause = new Cause.Problem(ExitStatus.BAD_INPUT, "", "cannot send " + ErrorText.describe(e));
                loop.execute(() -> failed.accept(cause));
            }
        }

        private void send(JobOrder answer, boolean last) {
            reading = false;
            activity.run();
            daemons.tell(targets, answer);
            if (last) {
                finish();
            } else {
                readOn();
            }
        }

        private void finish() {
            transfer = null;
            beginIfDue();
        }
    }
}
