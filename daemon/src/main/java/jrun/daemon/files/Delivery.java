package jrun.daemon.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import jrun.net.Entropy;
import jrun.os.OsText;
import jrun.os.Stamp;
import jrun.protocol.Answers;
import jrun.protocol.JobChannel;
import jrun.protocol.JobOrder;
import jrun.protocol.JobReport;
import jrun.protocol.spec.Bundle;
import jrun.protocol.spec.Shipment;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gets one job's files to one node. It asks the launcher for one file at a time, and blocks for its pieces. */
public final class Delivery {
    private static final Logger LOG = LoggerFactory.getLogger("jrun.launch");
    private final JobChannel channel;
    private final Cache cache;

    private final Answers answers;
    private final List<String> preloads = new ArrayList<>();
    private final Set<String> preloadedDirectories = new HashSet<>();

    public Delivery(JobChannel channel, Cache cache, Answers answers) {
        this.answers = answers;
        this.channel = channel;
        this.cache = cache;
    }

    /** Returns where each file that had to be fetched now is, by its name on the launcher's host. */
    public Map<String, String> fetch(boolean launcherHost) throws IOException {
        Map<String, String> fetched = new HashMap<>();
        List<List<Shipment>> groups = Bundle.group(channel.launch().spec().shipments());
        for (int index = 0; index < groups.size(); index++) {
            List<Shipment> group = groups.get(index);
            if (!launcherHost && !isShared(group)) {
                fetch(index, group, fetched);
            }
            if (group.get(0).kind() == Shipment.Kind.FILE) {
                preloads.add(
                        fetched.getOrDefault(group.get(0).name(), group.get(0).source()));
            }
        }
        if (!groups.isEmpty()) {
            answers.ask(new JobReport.FilesReady(channel.job()));
        }
        return fetched;
    }

    /**
     * Copies the preloaded files into a working directory. Of what is there, it replaces only its own earlier copies.
     */
    public void preloadInto(String directory) throws IOException {
        if (!preloadedDirectories.add(directory)) {
            return;
        }
        for (String file : preloads) {
            String name = OsText.resolve(directory, file.substring(file.lastIndexOf('/') + 1));
            Path target = OsText.path(name);
            if (Files.exists(target)) {
                if (Files.mismatch(OsText.path(file), target) < 0) {
                    continue;
                } else if (!cache.isOwnCopy(name)) {
                    if (channel.launch().restartCount() > 0) {
                        // An earlier attempt has changed it, as it would a checkpoint.
                        continue;
                    }
                    throw new IOException("--preload-files would overwrite a different " + name + "; move it away");
                }
            }
            Path partial = target.resolveSibling(".jrun-" + Entropy.hex(8));
            try {
                Files.move(Files.copy(OsText.path(file), partial), target, StandardCopyOption.ATOMIC_MOVE);
                cache.recordCopy(name);
            } finally {
                Files.deleteIfExists(partial);
            }
        }
    }

    /** Whether this node sees the very files that the launcher does. */
    private boolean isShared(List<Shipment> group) {
        return group.stream()
                .allMatch(shipment ->
                        isUsableInPlace(shipment) && Stamp.of(shipment.name()).equals(launchersStamp(shipment)));
    }

    /** Whether this node has copies of its own, at the same paths and with the same content. */
    private boolean hasCopies(List<Shipment> group, Bundle bundle) throws IOException {
        for (int i = 0; i < group.size(); i++) {
            Shipment shipment = group.get(i);
            if (!isUsableInPlace(shipment)
                    || !Stamp.hasTrustedOwner(Stamp.of(shipment.name()), launchersStamp(shipment))
                    || !bundle.entries().get(i).matches(OsText.path(shipment.name()))) {
                LOG.debug("job {}: {} is not the launcher's here", channel.job(), shipment.name());
                return false;
            }
        }
        return true;
    }

    private static boolean isUsableInPlace(Shipment shipment) {
        return shipment.kind() == Shipment.Kind.IF_MISSING && Files.isReadable(OsText.path(shipment.name()));
    }

    private String launchersStamp(Shipment shipment) {
        return channel.launch().spec().stamps().getOrDefault(shipment.source(), "");
    }

    private void fetch(int index, List<Shipment> group, Map<String, String> fetched) throws IOException {
        answers.ask(new JobReport.FileWanted(channel.job(), index, JobReport.FileWanted.LISTING));
        Bundle bundle = await(JobOrder.BundleListing.class, any -> true).bundle();
        if (hasCopies(group, bundle)) {
            return;
        }
        String directory = cache.obtain(bundle, (file, offset) -> nextPiece(index, file, offset == 0));
        for (int i = 0; i < group.size(); i++) {
            fetched.put(
                    group.get(i).name(),
                    OsText.resolve(directory, bundle.entries().get(i).name()));
        }
    }

    private byte[] nextPiece(int bundle, int file, boolean first) throws IOException {
        if (first) {
            answers.ask(new JobReport.FileWanted(channel.job(), bundle, file));
        }
        JobOrder.FilePiece piece = await(JobOrder.FilePiece.class, next -> !first || next.number() == 0);
        if ((piece.number() + 1) % (JobOrder.FilePiece.WINDOW / 2) == 0) {
            answers.ask(new JobReport.PiecesTaken(channel.job(), piece.number() + 1));
        }
        return piece.data();
    }

    /** Passes over the rest of a file that this node has given up, as for want of room. */
    private <A extends JobOrder> A await(Class<A> type, Predicate<A> wanted) throws IOException {
        while (true) {
            JobOrder answer = answers.await(JobOrder.class, "the launcher to send a file");
            if (type.isInstance(answer) && wanted.test(type.cast(answer))) {
                return type.cast(answer);
            }
        }
    }
}
