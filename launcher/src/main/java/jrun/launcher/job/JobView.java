package jrun.launcher.job;

import java.util.List;
import jrun.daemon.message.NodeView;
import jrun.daemon.message.RankStatus;

/**
 * A whole job at one moment.
 *
 * @param ranks in order
 * @param silent the ranks whose daemons did not answer in time
 * @param stacks as each node gave them
 */
public record JobView(List<Rank> ranks, List<Seat> silent, List<NodeView.Stack> stacks) {
    public record Rank(String host, RankStatus status) {}

    public record Seat(int rank, String host) {}

    public boolean anyIs(RankStatus.State state) {
        return ranks.stream().anyMatch(rank -> rank.status.state() == state);
    }
}
