package jrun.daemon.inspect;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import jrun.protocol.NodeView;
import jrun.protocol.RankStatus;

/** Adds what only the system knows the statuses of a node's ranks. It blocks, for a few seconds at most. */
public final class Inspector {
    private Inspector() {}

    public static boolean anyAliveIn(Set<Long> groups) {
        return ProcessStat.all().stream().anyMatch(process -> process.alive() && groups.contains(process.group()));
    }

    public static NodeView inspect(List<RankStatus> statuses, boolean withStacks) {
        // Each rank leads a session or, in a Slurm step, only a group. Either takes in a JVM behind a wrapper script.
        Map<Long, List<ProcessStat>> byLeader = new HashMap<>();
        for (ProcessStat process : ProcessStat.all()) {
            for (long leader : new TreeSet<>(List.of(process.session(), process.group()))) {
                byLeader.computeIfAbsent(leader, id -> new ArrayList<>()).add(process);
            }
        }
        List<RankStatus> ranks = new ArrayList<>();
        Map<Long, Integer> rankByPid = new LinkedHashMap<>();
        for (RankStatus rank : statuses) {
            long cpuMillis = 0;
            long residentBytes = 0;
            for (ProcessStat process :
                    rank.isAlive() ? byLeader.getOrDefault(rank.pid(), List.of()) : List.<ProcessStat>of()) {
                cpuMillis += process.cpuMillis();
                residentBytes += process.residentBytes();
                rankByPid.put(process.pid(), rank.rank());
            }
            ranks.add(new RankStatus(rank.rank(), rank.state(), rank.pid(), cpuMillis, residentBytes, rank.waiting()));
        }
        return new NodeView(ranks, withStacks ? stacks(rankByPid) : List.of());
    }

    private static List<NodeView.Stack> stacks(Map<Long, Integer> rankByPid) {
        Map<List<String>, List<NodeView.RankThread>> threadsByFrames = new LinkedHashMap<>();
        HotSpotAttach.dumpThreads(rankByPid.keySet()).forEach((pid, dump) -> {
            for (ThreadDump.JavaThread thread : ThreadDump.parse(dump.platform(), dump.virtual())) {
                threadsByFrames
                        .computeIfAbsent(thread.frames(), frames -> new ArrayList<>())
                        .add(new NodeView.RankThread(
                                rankByPid.getOrDefault(pid, -1), thread.name(), thread.waitsFor()));
            }
        });
        List<NodeView.Stack> stacks = new ArrayList<>();
        threadsByFrames.forEach((frames, threads) -> stacks.add(new NodeView.Stack(frames, threads)));
        return stacks;
    }
}
