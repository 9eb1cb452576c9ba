package jrun.launcher.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import jrun.daemon.job.Machine;
import jrun.daemon.job.Ranks;
import jrun.daemon.wireup.WireUp;
import jrun.os.hardware.Gpus;
import jrun.os.hardware.NodeFacts;
import jrun.os.hardware.Topology;
import jrun.protocol.JobChannel;
import jrun.protocol.NodeView;
import jrun.protocol.RankStatus;

/** A node with two sockets of two cores. It checks that the jobs that it is given fit beside each other. */
final class SimulatedMachine implements Machine {
    static final int CORES = 4;

    private static final List<String> EACH_CORE = List.of("0,4", "1,5", "2,6", "3,7");
    private static final List<String> EACH_SOCKET = List.of("0-1,4-5", "2-3,6-7");
    static final NodeFacts FACTS = new NodeFacts(
            new Topology(EACH_CORE, EACH_CORE, EACH_SOCKET, EACH_SOCKET, EACH_SOCKET), 2 * CORES, 1L << 34, Gpus.NONE);

    private final World world;
    private final VirtualLoop loop;
    private final List<SimulatedRanks> jobs = new ArrayList<>();

    SimulatedMachine(World world, VirtualLoop loop) {
        this.world = world;
        this.loop = loop;
    }

    /** The warden's work. */
    void onDaemonKilled() {
        jobs.forEach(SimulatedRanks::sweepNow);
    }

    @Override
    public void anyAliveIn(Set<Long> groups, Consumer<Boolean> then) {
        then.accept(false);
    }

    @Override
    public void inspect(List<RankStatus> statuses, boolean withStacks, Consumer<NodeView> then) {
        then.accept(new NodeView(statuses, List.of(), List.of()));
    }

    @Override
    public NodeFacts facts() {
        return FACTS;
    }

    @Override
    public Ranks start(JobChannel channel, WireUp wireUp, Ranks.Events events) {
        int others = jobs.stream().mapToInt(SimulatedRanks::held).sum();
        assertThat(channel.host().otherJobs().ranks())
                .as("the other jobs' ranks, as the launcher counts them")
                .isGreaterThanOrEqualTo(others);
        if (others > 0) {
            assertThat(others + channel.ranks().length)
                    .as("ranks on a shared host")
                    .isLessThanOrEqualTo(world.scenario().ranksPerHost());
        }
        world.jobOf(channel.launch().spec()).onLaunched(channel.launch(), channel.host());
        jobs.add(new SimulatedRanks(world, loop, channel, wireUp, events));
        return jobs.get(jobs.size() - 1);
    }
}
