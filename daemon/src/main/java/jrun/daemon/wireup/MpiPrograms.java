package jrun.daemon.wireup;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import jrun.daemon.message.JobChannel;
import jrun.daemon.message.JobReport;
import jrun.daemon.message.MpiLibrary;
import jrun.daemon.message.RankExit;

/** Which of a node's ranks are between MPI's Init and Finalize, in any library. */
final class MpiPrograms {
    private final JobChannel channel;
    private final Map<Integer, MpiLibrary> running = new HashMap<>();
    private final Map<Integer, Integer> countByRank = new HashMap<>();
    private final Set<String> reported = new HashSet<>();

    MpiPrograms(JobChannel channel) {
        this.channel = channel;
    }

    void onInitialized(int rank, MpiLibrary library) {
        if (running.putIfAbsent(rank, library) == null) {
            int nth = countByRank.getOrDefault(rank, 0) + 1;
            countByRank.put(rank, nth);
            if (reported.add(nth + " " + library)) {
                channel.report(new JobReport.MpiBegun(channel.job(), rank, nth, library));
            }
        }
    }

    void onFinalized(int rank) {
        running.remove(rank);
    }

    boolean isRunning(int rank) {
        return running.containsKey(rank);
    }

    /** Returns the exit as it should be reported. */
    RankExit judge(RankExit exit) {
        MpiLibrary library = running.get(exit.rank());
        if (exit.failed() || library == null || channel.launch().spec().finalizeOptional()) {
            return exit;
        }
        String call = library == MpiLibrary.JAVA ? "MPI.Finalize" : "MPI_Finalize";
        return new RankExit(exit.rank(), exit.manner(), MpiFailures.STATUS, "exited without calling " + call);
    }
}
