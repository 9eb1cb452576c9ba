package jrun.daemon.pmi;

import java.util.Arrays;
import java.util.Optional;
import jrun.protocol.spec.RankMap;

/**
 * Tells MPICH which ranks share a node, as blocks of (first node, nodes, ranks on each). MPICH repeats the blocks
 * until every rank has a place.
 */
final class ProcessMapping {
    static final String KEY = "PMI_process_mapping";

    /** MPICH reads a reply into 1024 bytes, and there is more to it than the value. */
    private static final int MAX_LENGTH = 960;

    private ProcessMapping() {}

    /** Empty if the placement is too irregular to fit. MPICH then compares host names instead. */
    static Optional<String> of(int[] nodeOfRank) {
        boolean oneNode = Arrays.equals(nodeOfRank, new int[nodeOfRank.length]);
        int[] pattern = oneNode ? nodeOfRank : Arrays.copyOf(nodeOfRank, shortestPeriod(nodeOfRank));
        StringBuilder text = new StringBuilder("(vector");
        for (RankMap.Cycle cycle : RankMap.of(pattern).cycles()) {
            for (int repeat = 0; repeat < cycle.repeats() && text.length() < MAX_LENGTH; repeat++) {
                for (RankMap.Block block : cycle.blocks()) {
                    text.append(",(" + block.firstHost() + "," + block.hosts() + "," + block.ranksEach() + ")");
                }
            }
        }
        return text.length() < MAX_LENGTH ? Optional.of(text + ")") : Optional.empty();
    }

    /** By the longest proper prefix that is also a suffix, as in Knuth, Morris and Pratt. */
    private static int shortestPeriod(int[] values) {
        int[] border = new int[values.length];
        for (int i = 1; i < values.length; i++) {
            int length = border[i - 1];
            while (length > 0 && values[i] != values[length]) {
                length = border[length - 1];
            }
            border[i] = values[i] == values[length] ? length + 1 : 0;
        }
        return values.length - border[values.length - 1];
    }
}
