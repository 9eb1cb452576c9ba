package jrun.daemon.wireup;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import jrun.os.ExitStatus;
import jrun.protocol.JobChannel;
import jrun.protocol.JobReport;
import jrun.protocol.MpiLibrary;
import jrun.protocol.RankExit;

/** Which of a node's ranks are between MPI's Init and Finalize, in any library. */
final class MpiPrograms {
    private final JobChannel channel;
    private final MpiFailures failures;
    private final Map<Integer, MpiLibrary> running = new HashMap<>();
    private final Map<Integer, Integer> countByRank = new HashMap<>();
    private final Set<String> reported = new HashSet<>();
    private final Set<Integer> exited = new TreeSet<>();

    MpiPrograms(JobChannel channel, MpiFailures failures) {
        this.failures = failures;
        this.channel = channel;
    }

    void onInitialized(int rank, MpiLibrary library) {
        if (running.putIfAbsent(rank, library) == null) {
            int nth = countByRank.merge(rank, 1, Integer::sum);
            if (reported.add(nth + " " + library)) {
                channel.report(new JobReport.MpiBegun(channel.job(), rank, nth, library));
            }
            failIfAwaitingExitedRank();
        }
    }

    void onFinalized(int rank) {
        running.remove(rank);
    }

    /** Whether it has run an MPI program, and finalized its last. */
    boolean hasFinalized(int rank) {
        return countByRank.containsKey(rank) && !running.containsKey(rank);
    }

    boolean isRunning(int rank) {
        return running.containsKey(rank);
    }

    /** Returns the exit as it should be reported. */
    RankExit checkFinalized(RankExit exit) {
        exited.add(exit.rank());
        failIfAwaitingExitedRank();
        MpiLibrary library = running.get(exit.rank());
        if (exit.failed() || library == null || channel.launch().spec().finalizeOptional()) {
            return exit;
        }
        String call = library == MpiLibrary.JAVA ? "MPI.Finalize" : "MPI_Finalize";
        return new RankExit(exit.rank(), exit.manner(), ExitStatus.MPI_MISUSE, "exited without calling " + call);
    }

    /** libpmix and MPICH 5 wait for all of a node's ranks, for ever, before they bring a fence to the daemon. */
    private void failIfAwaitingExitedRank() {
        int latestProgram = 0;
        for (Map.Entry<Integer, MpiLibrary> rank : running.entrySet()) {
            if (rank.getValue() != MpiLibrary.JAVA) {
                latestProgram = Math.max(latestProgram, countByRank.getOrDefault(rank.getKey(), 0));
            }
        }
        for (int rank : exited) {
            if (countByRank.getOrDefault(rank, 0) < latestProgram) {
                failures.onAwaitedRankLeft("rank " + rank + " has left the job");
                return;
            }
        }
    }
}
