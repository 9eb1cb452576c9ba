package jrun.launcher.runtime.job;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import jrun.launcher.cli.Settings;
import jrun.launcher.console.Terminal;
import jrun.launcher.plan.Placement;
import jrun.net.Entropy;
import jrun.protocol.JobReport;
import jrun.protocol.Launch;
import jrun.protocol.Messenger;
import jrun.protocol.PeerMessage;
import jrun.protocol.spec.OtherJobs;
import jrun.rml.EventLoop;

/** The jobs that have been launched. It numbers them, and hands each the messages that carry its number. */
public final class RunningJobs {
    private final Messenger messenger;
    private final Duration outage;
    private final EventLoop loop;
    private final FenceGroups groups;
    private final Map<Integer, JobRun> running = new TreeMap<>();
    private final Set<Integer> terminated = new HashSet<>();

    /** @param outage the longest that a daemon may be out of touch and not be lost */
    public RunningJobs(Messenger messenger, Duration outage, EventLoop loop) {
        this.outage = outage;
        this.messenger = messenger;
        this.loop = loop;
        this.groups = new FenceGroups(messenger);
        messenger.receiveAlways(JobReport.class, this::onReport);
        messenger.receiveAlways(
                PeerMessage.class, (daemon, message) -> tell(message.target().job(), job -> job.relay(message)));
    }

    /**
     * Once nothing of the job is left, {@code done} hears what ended it: nothing, if it succeeded.
     *
     * @param daemons for each of the job's hosts, as in {@link Launch}
     */
    public JobRun launch(
            Placement placement,
            List<Integer> daemons,
            Map<String, OtherJobs> otherJobs,
            int restartCount,
            Settings settings,
            Terminal terminal,
            Consumer<List<Cause>> done) {
        int number = groups.nextNumber();
        Launch launch = new Launch(
                number,
                Entropy.hex(12),
                placement.spec(),
                daemons,
                settings.killGrace(),
                settings.stallNotice(),
                placement.limits(),
                otherJobs,
                restartCount,
                restartCount < settings.maxRestarts(),
                settings.ulfm());
        JobRun job = new JobRun(new JobDaemons(launch, messenger), groups, settings, outage, loop, terminal, causes -> {
            running.remove(number);
            done.accept(causes);
        });
        running.put(number, job);
        job.start();
        return job;
    }

    /** In the order of their launches. */
    public List<JobRun> all() {
        return List.copyOf(running.values());
    }

    /** The daemons to which Slurm has sent TERM while they had ranks. Any other quits at that signal. */
    public Set<Integer> terminated() {
        return Set.copyOf(terminated);
    }

    private void onReport(int daemon, JobReport report) {
        if (report instanceof JobReport.TerminatedBySlurm) {
            terminated.add(daemon);
        }
        tell(report.job(), job -> job.onReport(daemon, report));
    }

    private void tell(int number, Consumer<JobRun> news) {
        JobRun job = running.get(number);
        if (job != null) {
            news.accept(job);
        }
    }
}
