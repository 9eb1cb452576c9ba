package jrun.daemon.wireup;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jrun.protocol.JobOutline;

/**
 * A job's placement as MPI libraries expect it: only the hosts that have ranks, numbered in the order of their first.
 *
 * @param ofRank for each rank, an index into {@code names}
 */
@SuppressWarnings("ArrayRecordComponent") // Made for one reader, and never compared.
public record Nodes(List<String> names, int[] ofRank) {
    public static Nodes of(JobOutline job) {
        List<String> names = new ArrayList<>();
        int[] ofHost = new int[job.hosts().size()];
        Arrays.fill(ofHost, -1);
        int[] ofRank = new int[job.ranks().size()];
        for (int rank = 0; rank < ofRank.length; rank++) {
            int host = job.ranks().hostOf(rank);
            if (ofHost[host] < 0) {
                ofHost[host] = names.size();
                names.add(job.hosts().get(host));
            }
            ofRank[rank] = ofHost[host];
        }
        return new Nodes(List.copyOf(names), ofRank);
    }
}
