package jrun.daemon.process;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import jrun.daemon.Installation;
import jrun.daemon.inspect.Inspector;
import jrun.daemon.job.Machine;
import jrun.daemon.job.Ranks;
import jrun.daemon.message.JobChannel;
import jrun.daemon.message.NodeView;
import jrun.daemon.message.RankStatus;
import jrun.daemon.os.Threads;
import jrun.daemon.spec.NodeFacts;
import jrun.daemon.wireup.WireUp;
import jrun.net.PortRange;
import jrun.net.Secret;

/** The node that this process runs on. */
public final class LinuxMachine implements Machine {
    private final Setting setting;
    private final Wardens wardens;

    /**
     * @param environment the daemon's own
     * @param launcherHost whether the launcher runs here, so that its files and variables need no translating
     * @param loopbackOnly whether all of the job's "hosts" are in truth this machine
     * @param secret the pool's
     * @param ports those that the user has opened for jrun
     */
    record Setting(
            Map<String, String> environment,
            Installation installation,
            Secret secret,
            PortRange ports,
            boolean launcherHost,
            boolean loopbackOnly,
            boolean inStep) {}

    private LinuxMachine(Setting setting) {
        this.setting = setting;
        this.wardens = new Wardens(setting.installation());
    }

    public static LinuxMachine ofLauncher(Map<String, String> environment, Secret secret, PortRange ports) {
        return new LinuxMachine(new Setting(environment, Installation.current(), secret, ports, true, false, false));
    }

    public static LinuxMachine ofDaemon(
            Map<String, String> environment, Secret secret, PortRange ports, boolean loopbackOnly, boolean inStep) {
        return new LinuxMachine(
                new Setting(environment, Installation.current(), secret, ports, false, loopbackOnly, inStep));
    }

    @Override
    public boolean inStep() {
        return setting.inStep();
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
    public void inspect(List<RankStatus> census, boolean withStacks, Consumer<NodeView> then) {
        Threads.start("inspect", () -> then.accept(Inspector.inspect(census, withStacks)));
    }

    @Override
    public Ranks start(JobChannel channel, WireUp wireUp, Ranks.Events events) {
        return new LinuxRanks(setting, wardens, channel, wireUp, events);
    }
}
