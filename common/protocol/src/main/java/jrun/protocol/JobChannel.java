package jrun.protocol;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import jrun.protocol.spec.HostSpec;
import jrun.rml.EventLoop;
import org.jspecify.annotations.Nullable;

/** One node's part in one job, and its way to the launcher and the other nodes. */
public final class JobChannel {
    private final Launch launch;
    private final HostSpec host;
    private final int[] ranks;

    private final Messenger messenger;
    private final EventLoop loop;
    private final List<Consumer<JobOutline>> awaitingOutline = new ArrayList<>();
    private volatile @Nullable JobOutline outline;

    public JobChannel(Launch launch, HostSpec host, Messenger messenger, EventLoop loop) {
        this.launch = launch;
        this.host = host;
        this.ranks = host.rankArray();

        this.messenger = messenger;
        this.loop = loop;
    }

    public Launch launch() {
        return launch;
    }

    public int job() {
        return launch.job();
    }

    public HostSpec host() {
        return host;
    }

    /** This node's ranks, in ascending order. */
    public int[] ranks() {
        return ranks.clone();
    }

    public int size() {
        return launch.spec().size();
    }

    /** The job's name in MPI libraries. */
    public String namespace() {
        return JobOutline.namespaceOf(launch.uniqueId());
    }

    public ProcessId process(int rank) {
        return new ProcessId(job(), rank);
    }

    /** Whether there is such a rank, and it runs on this node. */
    public boolean isLocal(int rank) {
        return Arrays.binarySearch(ranks, rank) >= 0;
    }

    /** Where the rank was told to start. */
    public String directoryOf(int rank) {
        return launch.spec().programs().get(launch.spec().programOf(rank)).directory();
    }

    /** Runs {@code then} once this node knows where all ranks are. It is told only if some node of the job asks. */
    public void withOutline(Consumer<JobOutline> then) {
        JobOutline known = outline;
        if (known != null) {
            then.accept(known);
            return;
        } else if (awaitingOutline.isEmpty()) {
            report(new JobReport.OutlineWanted(job()));
        }
        awaitingOutline.add(then);
    }

    /** From any thread, after {@link #withOutline} has called back. */
    public JobOutline outline() {
        return Objects.requireNonNull(outline);
    }

    public void onOutline(JobOutline told) {
        outline = told;
        awaitingOutline.forEach(waiting -> waiting.accept(told));
        awaitingOutline.clear();
    }

    public EventLoop loop() {
        return loop;
    }

    public void report(JobReport report) {
        messenger.report(report);
    }

    /** Through the launcher, which alone knows every rank's daemon, and lies on the way between most of them anyway. */
    public void send(PeerMessage message) {
        messenger.report(message);
    }
}
