package jrun.launcher.runtime.job;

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
import jrun.os.ErrorText;
import jrun.os.ExitStatus;
import jrun.os.OsText;
import jrun.os.Threads;
import jrun.protocol.JobOrder;
import jrun.protocol.JobReport;
import jrun.protocol.spec.Bundle;
import jrun.protocol.spec.Shipment;
import jrun.rml.EventLoop;
import org.jspecify.annotations.Nullable;

/** Reads the job's files for daemons that lack them. Each has one request open at a time, which bounds the queue. */
final class FileServer {
    private final JobDaemons daemons;
    private final EventLoop loop;
    private final Consumer<Cause> failed;
    private @Nullable ExecutorService reader;

    /** Belongs to the reading thread. */
    private final Map<Integer, Bundle> bundles = new HashMap<>();

    FileServer(JobDaemons daemons, EventLoop loop, Consumer<Cause> failed) {
        this.daemons = daemons;
        this.loop = loop;
        this.failed = failed;
    }

    void onBundleWanted(int daemon, JobReport.BundleWanted wanted) {
        answer(daemon, () -> {
            Bundle bundle = bundles.get(wanted.bundle());
            if (bundle == null) {
                bundle = Bundle.of(filesOf(wanted.bundle()));
                bundles.put(wanted.bundle(), bundle);
            }
            return new JobOrder.BundleListing(daemons.job(), bundle);
        });
    }

    void onBytesWanted(int daemon, JobReport.BytesWanted wanted) {
        answer(daemon, () -> {
            try (FileChannel file =
                    FileChannel.open(OsText.path(filesOf(wanted.bundle()).get(wanted.file())))) {
                ByteBuffer piece = ByteBuffer.allocate(daemons.launch().window());
                file.read(piece, wanted.offset());
                return new JobOrder.BundleBytes(daemons.job(), Arrays.copyOf(piece.array(), piece.position()));
            }
        });
    }

    private void answer(int daemon, Reading reading) {
        if (reader == null) {
            reader = Executors.newSingleThreadExecutor(work -> Threads.create("files", work));
        }
        reader.execute(() -> {
            try {
                JobOrder answer = reading.read();
                loop.execute(() -> daemons.tell(daemon, answer));
            } catch (IOException e) {
                Cause cause = new Cause.Problem(ExitStatus.BAD_INPUT, "", "cannot send " + ErrorText.describe(e));
                loop.execute(() -> failed.accept(cause));
            }
        });
    }

    void close() {
        if (reader != null) {
            reader.shutdownNow();
        }
    }

    private List<String> filesOf(int bundle) {
        return Bundle.group(daemons.launch().spec().shipments()).get(bundle).stream()
                .map(Shipment::source)
                .toList();
    }

    private interface Reading {
        JobOrder read() throws IOException;
    }
}
