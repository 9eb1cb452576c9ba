package jrun.launcher.job;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import jrun.daemon.ExitStatus;
import jrun.daemon.files.Bundle;
import jrun.daemon.message.JobOrder;
import jrun.daemon.message.JobReport;
import jrun.daemon.os.OsText;
import jrun.daemon.os.Threads;
import jrun.daemon.os.Trouble;
import jrun.daemon.spec.Shipment;
import jrun.rml.EventLoop;
import org.jspecify.annotations.Nullable;

/** Reads the job's files for daemons that lack them. Each has one request open at a time, which bounds the queue. */
final class FileServer {
    private final Crew crew;
    private final EventLoop loop;
    private final Consumer<Cause> failed;
    private @Nullable ExecutorService reader;

    /** Belongs to the reading thread. */
    private final Map<Integer, Bundle> bundles = new HashMap<>();

    FileServer(Crew crew, EventLoop loop, Consumer<Cause> failed) {
        this.crew = crew;
        this.loop = loop;
        this.failed = failed;
    }

    void onRequest(int daemon, JobReport request) {
        if (reader == null) {
            reader = Executors.newSingleThreadExecutor(work -> Threads.create("files", work));
        }
        reader.execute(() -> {
            try {
                JobOrder answer = answer(request);
                loop.execute(() -> crew.tell(daemon, answer));
            } catch (IOException e) {
                Cause cause = new Cause.Problem(ExitStatus.BAD_INPUT, "", "cannot send " + Trouble.describe(e));
                loop.execute(() -> failed.accept(cause));
            }
        });
    }

    void close() {
        if (reader != null) {
            reader.shutdownNow();
        }
    }

    private JobOrder answer(JobReport request) throws IOException {
        if (request instanceof JobReport.BundleWanted wanted) {
            Bundle bundle = bundles.get(wanted.bundle());
            if (bundle == null) {
                bundle = Bundle.of(filesOf(wanted.bundle()));
                bundles.put(wanted.bundle(), bundle);
            }
            return new JobOrder.BundleListing(crew.job(), bundle);
        } else if (request instanceof JobReport.BytesWanted wanted) {
            try (FileChannel file =
                    FileChannel.open(OsText.path(filesOf(wanted.bundle()).get(wanted.file())))) {
                ByteBuffer piece = ByteBuffer.allocate(crew.launch().window());
                file.read(piece, wanted.offset());
                return new JobOrder.BundleBytes(crew.job(), Arrays.copyOf(piece.array(), piece.position()));
            }
        }
        throw new IllegalArgumentException("no request for files: " + request);
    }

    private List<String> filesOf(int bundle) {
        return Bundle.group(crew.launch().spec().shipments()).get(bundle).stream()
                .map(Shipment::source)
                .toList();
    }
}
