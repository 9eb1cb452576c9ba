package jrun.protocol;

import java.util.List;
import jrun.protocol.spec.RankMap;

/** What the ranks of one job need to know of another: its names, and where its ranks are. */
public record JobOutline(int job, String uniqueId, List<String> hosts, RankMap ranks, List<Integer> programSizes) {
    private static final String NAMESPACE_PREFIX = "jrun-";

    /** A job's name in MPI libraries. They name shared memory after it, so no two jobs may have the same. */
    public static String namespaceOf(String uniqueId) {
        return NAMESPACE_PREFIX + uniqueId;
    }

    /** Any other name than that of a namespace is returned as it is, and is no job's. */
    public static String uniqueIdOf(String namespace) {
        return namespace.substring(namespace.startsWith(NAMESPACE_PREFIX) ? NAMESPACE_PREFIX.length() : 0);
    }

    public String namespace() {
        return namespaceOf(uniqueId);
    }

    public int size() {
        return ranks.size();
    }

    public String hostOf(int rank) {
        return hosts.get(ranks.hostOf(rank));
    }
}
