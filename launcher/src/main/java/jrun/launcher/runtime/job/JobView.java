package jrun.launcher.runtime.job;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
import jrun.protocol.NodeView;
import jrun.protocol.RankStatus;

/**
 * A whole job at one moment.
 *
 * @param ranks in order
 * @param silent the ranks whose daemons did not answer in time
 * @param stacks as each node gave them
 * @param advice for better stacks, each with the hosts that it is for
 */
public record JobView(
        List<Rank> ranks, List<Location> silent, List<NodeView.Stack> stacks, Map<String, List<String>> advice) {
    public record Rank(String host, RankStatus status) {}

    public record Location(int rank, String host) {}

    public boolean anyIs(RankStatus.State state) {
        return ranks.stream().anyMatch(rank -> rank.status.state() == state);
    }

    /** These ranks alone. */
    JobView of(BitSet wanted) {
        return new JobView(
                ranks.stream().filter(rank -> wanted.get(rank.status.rank())).toList(),
                silent.stream().filter(location -> wanted.get(location.rank)).toList(),
                stacks,
                advice);
    }
}
