package jrun.daemon.process;

import java.util.Map;
import jrun.daemon.Installation;
import jrun.daemon.job.Machine;
import jrun.daemon.job.Ranks;
import jrun.daemon.message.JobChannel;
import jrun.daemon.spec.NodeFacts;
import jrun.daemon.wireup.WireUp;

/**
 * The node that this process runs on.
 *
 * @param environment the daemon's own
 * @param launcherHost whether the launcher runs here, so that its files and variables need no translating
 * @param loopbackOnly whether all of the job's "hosts" are in truth this machine
 */
public record LinuxMachine(
        Map<String, String> environment, Installation installation, boolean launcherHost, boolean loopbackOnly)
        implements Machine {

    @Override
    public NodeFacts facts() {
        return NodeFacts.probe();
    }

    @Override
    public Ranks start(JobChannel channel, WireUp wireUp, Ranks.Events events) {
        return new LinuxRanks(this, channel, wireUp, events);
    }
}
