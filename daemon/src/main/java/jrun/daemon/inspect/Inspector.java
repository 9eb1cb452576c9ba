package jrun.daemon.inspect;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import jrun.protocol.NodeView;
import jrun.protocol.RankStatus;

/** Adds what only the system knows the statuses of a node's ranks. It blocks, for a few seconds at most. */
public final class Inspector {
    private Inspector() {}

    public static boolean anyAliveIn(Set<Long> groups) {
        return ProcessStat.all().stream().anyMatch(process -> process.alive() && groups.contains(process.group()));
    }

    public static NodeView inspect(List<RankStatus> statuses, boolean withStacks) {
        Map<Long, List<ProcessStat>> byLeader = ProcessStat.byLeader();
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
        return withStacks ? withStacks(ranks, rankByPid) : new NodeView(ranks, List.of(), List.of());
    }

    private static NodeView withStacks(List<RankStatus> ranks, Map<Long, Integer> rankByPid) {
        NativeStacks natives = new NativeStacks(rankByPid.keySet());
        Map<Long, List<RankStack>> byPid = new TreeMap<>();
        HotSpotAttach.dumpThreads(rankByPid.keySet())
                .forEach((pid, dump) -> byPid.put(pid, ThreadDump.parse(dump.platform(), dump.virtual())));
        try {
            byPid.putAll(natives.await());
        } catch (InterruptedException e) {
            throw new IllegalStateException("nothing interrupts this thread", e);
        }
        Map<List<String>, List<NodeView.RankThread>> threadsByFrames = new LinkedHashMap<>();
        byPid.forEach((pid, threads) -> threads.forEach(thread -> threadsByFrames
                .computeIfAbsent(thread.frames(), frames -> new ArrayList<>())
                .add(new NodeView.RankThread(rankByPid.getOrDefault(pid, -1), thread.name(), thread.waitsFor()))));
        List<NodeView.Stack> stacks = new ArrayList<>();
        threadsByFrames.forEach((frames, threads) -> stacks.add(new NodeView.Stack(frames, threads)));
        return new NodeView(ranks, stacks, natives.advice());
    }
}
