package jrun.launcher.job;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import jrun.daemon.message.JobOrder;
import jrun.daemon.message.JobReport;
import jrun.daemon.message.Messenger;
import jrun.daemon.message.Tag;
import jrun.daemon.spec.JobSpec;
import jrun.launcher.console.Terminal;
import jrun.launcher.options.Settings;
import jrun.net.Entropy;
import jrun.rml.EventLoop;
import jrun.rml.Rml;

/** The running jobs of one pool. It numbers them, and hands each the messages that carry its number. */
public final class Jobs {
    private final Messenger messenger;
    private final EventLoop loop;
    private final Map<Integer, JobRun> running = new HashMap<>();
    private int lastNumber;

    public Jobs(Messenger messenger, EventLoop loop) {
        this.messenger = messenger;
        this.loop = loop;
        messenger.receiveAlways(
                JobReport.class, (daemon, report) -> tell(report.job(), job -> job.onReport(daemon, report)));
        messenger.rml().receiveGathers(Tag.FENCE, new Rml.GatherHandler() {
            @Override
            public void onGathered(int group, int round, byte[] parts) {
                tell(group, job -> job.onFenceGathered(parts));
            }

            @Override
            public void onOverflow(int group, int round) {
                tell(group, JobRun::onFenceOverflowed);
            }
        });
    }

    /** Launches a job. Once nothing of it is left, {@code done} hears what ended it: nothing, if it succeeded. */
    public JobRun launch(
            JobSpec spec,
            ToIntFunction<String> daemonOfHost,
            Settings settings,
            Terminal terminal,
            Consumer<List<Cause>> done) {
        List<Integer> daemons = new ArrayList<>();
        for (String host : spec.hosts()) {
            boolean used = spec.ranks().ranksOn(daemons.size()).length > 0;
            daemons.add(used ? daemonOfHost.applyAsInt(host) : JobOrder.Launch.UNUSED);
        }
        int number = ++lastNumber;
        JobOrder.Launch launch = new JobOrder.Launch(
                number, Entropy.hex(12), spec, daemons, settings.killGrace(), settings.stallNotice());
        JobRun job = new JobRun(launch, settings.keepGoing(), messenger, loop, terminal, causes -> {
            running.remove(number);
            done.accept(causes);
        });
        running.put(number, job);
        job.start();
        return job;
    }

    private void tell(int number, Consumer<JobRun> news) {
        JobRun job = running.get(number);
        if (job != null) {
            news.accept(job);
        }
    }
}
