package jrun.daemon.job;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import jrun.daemon.wireup.WireUp;
import jrun.protocol.JobChannel;
import jrun.protocol.JobReport;
import jrun.protocol.RankExit;
import jrun.protocol.RankStart;
import jrun.protocol.RankStatus;

/** Which of a node's ranks have started and ended. It keeps the launcher told, one report per turn of the loop. */
final class RankTable {
    private final JobChannel channel;
    private final Map<Integer, Long> pids = new HashMap<>();
    private final Set<Integer> notEnded = new TreeSet<>();
    private final List<RankStart> newStarts = new ArrayList<>();
    private final List<Integer> newDepartures = new ArrayList<>();
    private final List<RankExit> newExits = new ArrayList<>();

    RankTable(JobChannel channel) {
        this.channel = channel;
        for (int rank : channel.ranks()) {
            notEnded.add(rank);
        }
    }

    Set<Integer> notEnded() {
        return Collections.unmodifiableSet(notEnded);
    }

    /** Each rank leads its own. */
    Set<Long> processGroups() {
        return Set.copyOf(pids.values());
    }

    void onStarted(int rank, long pid) {
        pids.put(rank, pid);
        reportSoon();
        newStarts.add(new RankStart(rank, pid));
    }

    void onDeparted(int rank) {
        reportSoon();
        newDepartures.add(rank);
    }

    void onEnded(RankExit exit) {
        notEnded.remove(exit.rank());
        reportSoon();
        newExits.add(exit);
    }

    List<RankStatus> statuses(WireUp wireUp) {
        List<RankStatus> statuses = new ArrayList<>();
        for (int rank : channel.ranks()) {
            long pid = pids.getOrDefault(rank, 0L);
            RankStatus.State running = pid == 0 ? RankStatus.State.STARTING : wireUp.stateOf(rank);
            statuses.add(new RankStatus(
                    rank,
                    notEnded.contains(rank) ? running : RankStatus.State.EXITED,
                    pid,
                    0,
                    0,
                    wireUp.waits().of(rank)));
        }
        return statuses;
    }

    private void reportSoon() {
        if (newStarts.isEmpty() && newDepartures.isEmpty() && newExits.isEmpty()) {
            channel.loop().execute(this::report);
        }
    }

    private void report() {
        channel.report(new JobReport.Changes(
                channel.job(), List.copyOf(newStarts), List.copyOf(newDepartures), List.copyOf(newExits)));
        newStarts.clear();
        newDepartures.clear();
        newExits.clear();
    }
}
