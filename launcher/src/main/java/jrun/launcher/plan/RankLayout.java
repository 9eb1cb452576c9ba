package jrun.launcher.plan;

import java.util.List;

/** Where a job's ranks go. Hosts are indexes into the allocation's nodes. */
@SuppressWarnings("ArrayRecordComponent") // A layout has millions of ranks, and is never compared.
record RankLayout(int[] hostOfRank, List<Integer> programSizes, Capacity[] capacities, int[] ranksOnHost) {

    int size() {
        return hostOfRank.length;
    }

    int slotsOn(int host) {
        return capacities[host].slots();
    }

    int ranksOn(int host) {
        return ranksOnHost[host];
    }
}
