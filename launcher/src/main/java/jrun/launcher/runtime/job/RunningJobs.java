package jrun.launcher.runtime.job;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import jrun.launcher.cli.Settings;
import jrun.launcher.console.JobTerminal;
import jrun.launcher.plan.Placement;
import jrun.net.Entropy;
import jrun.protocol.JobReport;
import jrun.protocol.Launch;
import jrun.protocol.Messenger;
import jrun.protocol.PeerMessage;
import jrun.protocol.Reply;
import jrun.protocol.spec.HostSpec;
import jrun.rml.EventLoop;
import jrun.rml.Names;

/** The jobs that have been launched. It numbers them, and hands each the messages that carry its number. */
public final class RunningJobs {
    private final Messenger messenger;
    private final Duration outage;
    private final EventLoop loop;
    private final Relations relations = new Relations();
    private final JobServices services;
    private final Set<Integer> terminated = new HashSet<>();
    private int nextProcess;

    /** @param outage the longest that a daemon may be out of touch and not be lost */
    public RunningJobs(Messenger messenger, Duration outage, EventLoop loop) {
        this.outage = outage;
        this.messenger = messenger;
        this.loop = loop;
        FenceGroups groups = new FenceGroups(messenger, relations::onFenceReleased);
        PublishedNames names = new PublishedNames(loop);
        this.services = new JobServices(groups, names, relations, new RequestServer(groups, names, relations));
        messenger.receiveAlways(JobReport.class, this::onReport);
        messenger.receiveAlways(
                PeerMessage.class, (daemon, message) -> tell(message.target().job(), job -> job.relay(message)));
    }

    /**
     * Where and as what a job is to run.
     *
     * @param hosts those that have ranks, by their daemons
     */
    public record Order(
            Placement placement,
            Map<Integer, HostSpec> hosts,
            String runId,
            int restartCount,
            Optional<Launch.Parent> parent) {}

    /** {@code listener} hears nothing during this call. */
    public JobRun launch(Order order, Settings settings, JobTerminal terminal, JobRun.Listener listener) {
        Launch launch = new Launch(
                services.groups().nextNumber(),
                Entropy.hex(12),
                order.placement.spec().shared(),
                Names.of(order.hosts.keySet()).bounds(),
                settings.killGrace(),
                settings.stallNotice(),
                order.placement.limits(),
                order.runId,
                order.restartCount,
                settings.maxRestarts(),
                settings.ulfm(),
                settings.mpiCheck(),
                order.parent.isEmpty() ? settings.framework() : Optional.empty(),
                settings.measuresRanks(),
                takeProcessNumbers(order.placement.size()),
                order.parent);
        JobRun job = new JobRun(
                new JobDaemons(launch, order.placement.spec(), order.hosts, messenger),
                services,
                settings,
                outage,
                loop,
                terminal,
                listener);
        relations.onLaunched(job);
        job.start();
        return job;
    }

    public Reply describe(JobRun job) {
        return services.requests().describe(job);
    }

    /** From now on, its failure ends no other job. */
    public void disconnect(JobRun job) {
        relations.disconnectAll(job.launch().job());
    }

    /** In the order of their launches. */
    public List<JobRun> all() {
        return relations.all();
    }

    /** The daemons to which Slurm has sent TERM while they had ranks. Any other quits at that signal. */
    public Set<Integer> terminated() {
        return Set.copyOf(terminated);
    }

    /** They begin again after two billion ranks. */
    private int takeProcessNumbers(int count) {
        int first = nextProcess > Integer.MAX_VALUE - count ? 0 : nextProcess;
        nextProcess = first + count;
        return first;
    }

    private void onReport(int daemon, JobReport report) {
        if (report instanceof JobReport.TerminatedBySlurm) {
            terminated.add(daemon);
        }
        tell(report.job(), job -> job.onReport(daemon, report));
    }

    private void tell(int number, Consumer<JobRun> news) {
        relations.find(number).ifPresent(news);
    }
}
