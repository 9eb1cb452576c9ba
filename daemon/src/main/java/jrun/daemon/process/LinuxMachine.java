package jrun.daemon.process;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import jrun.daemon.inspect.Inspector;
import jrun.daemon.job.Machine;
import jrun.daemon.job.Ranks;
import jrun.daemon.wireup.WireUp;
import jrun.net.Secret;
import jrun.os.Installation;
import jrun.os.Threads;
import jrun.os.hardware.NodeFacts;
import jrun.protocol.JobChannel;
import jrun.protocol.NodeView;
import jrun.protocol.RankStatus;

/**
 * The node that this process runs on.
 *
 * @param environment the daemon's own
 * @param secret the cluster's
 * @param launcherHost whether the launcher runs here, so that its files and variables need no translating
 */
public record LinuxMachine(
        Map<String, String> environment,
        Installation installation,
        Secret secret,
        RankLinks links,
        boolean launcherHost,
        boolean inStep)
        implements Machine {
    public static LinuxMachine ofLauncher(Map<String, String> environment, Secret secret, RankLinks links) {
        return new LinuxMachine(environment, Installation.current(), secret, links, true, false);
    }

    public static LinuxMachine ofDaemon(
            Map<String, String> environment, Secret secret, RankLinks links, boolean inStep) {
        return new LinuxMachine(environment, Installation.current(), secret, links, false, inStep);
    }

    /** Does, on another core, what need not wait for the first job. */
    public void expectJobs() {
        Threads.start("warden", () -> Wardens.startFirst(installation));
    }

    @Override
    public NodeFacts facts() {
        return NodeFacts.probe();
    }

    @Override
    public void anyAliveIn(Set<Long> groups, Consumer<Boolean> then) {
        Threads.start("inspect", () -> then.accept(Inspector.anyAliveIn(groups)));
    }

    @Override
    public void inspect(List<RankStatus> statuses, boolean withStacks, Consumer<NodeView> then) {
        Threads.start("inspect", () -> then.accept(Inspector.inspect(statuses, withStacks)));
    }

    @Override
    public Ranks start(JobChannel channel, WireUp wireUp, Ranks.Events events) {
        return new LinuxRanks(this, channel, wireUp, events);
    }
}
