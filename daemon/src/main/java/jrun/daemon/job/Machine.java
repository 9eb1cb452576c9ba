package jrun.daemon.job;

import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import jrun.daemon.wireup.WireUp;
import jrun.os.hardware.NodeFacts;
import jrun.protocol.JobChannel;
import jrun.protocol.NodeView;
import jrun.protocol.RankStatus;

/** The node under a daemon: real processes in the product, and simulated ones in tests of the protocol. */
public interface Machine {
    NodeFacts facts();

    /** Whether the ranks are part of a Slurm step, so that Slurm may signal them too. */
    default boolean inStep() {
        return false;
    }

    /** Starts this node's ranks of a job. {@code events} hears of each on the loop, and never during this call. */
    Ranks start(JobChannel channel, WireUp wireUp, Ranks.Events events);

    /** Finds out whether any of these process groups has a live member. {@code then} may run on any thread. */
    void anyAliveIn(Set<Long> groups, Consumer<Boolean> then);

    /**
     * Adds what ranks use to their statuses, and their stacks if they are wanted. {@code then} may run on any thread.
     */
    void inspect(List<RankStatus> statuses, boolean withStacks, Consumer<NodeView> then);
}
