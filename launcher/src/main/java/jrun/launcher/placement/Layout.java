package jrun.launcher.placement;

import java.util.List;

/** Where a job's ranks go. Hosts are indexes into the allocation's nodes. */
final class Layout {
    private final int[] hostOfRank;
    private final List<Integer> programSizes;
    private final Capacity[] capacities;
    private final int[] ranksOnHost;

    Layout(int[] hostOfRank, List<Integer> programSizes, Capacity[] capacities, int[] ranksOnHost) {
        this.hostOfRank = hostOfRank;
        this.programSizes = programSizes;
        this.capacities = capacities;
        this.ranksOnHost = ranksOnHost;
    }

    int size() {
        return hostOfRank.length;
    }

    int hostOf(int rank) {
        return hostOfRank[rank];
    }

    List<Integer> programSizes() {
        return programSizes;
    }

    int slotsOn(int host) {
        return capacities[host].slots();
    }

    int ranksOn(int host) {
        return ranksOnHost[host];
    }
}
