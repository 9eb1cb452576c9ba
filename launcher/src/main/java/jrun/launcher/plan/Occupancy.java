package jrun.launcher.plan;

import java.util.List;
import java.util.stream.IntStream;

/**
 * A whole allocation as a spawn finds it, as a value that another thread can keep.
 *
 * @param whole with the hosts that have no daemon yet
 * @param ranks how many each of its hosts is running
 */
public record Occupancy(Resources whole, List<Integer> ranks) {
    public List<Integer> free() {
        return IntStream.range(0, ranks.size())
                .mapToObj(host -> Math.max(0, whole.pool().slots().get(host) - ranks.get(host)))
                .toList();
    }
}
