package jrun.protocol.spec;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;

/** Which host each rank runs on. A regular layout is a few numbers, however many ranks it has. */
public record RankMap(int size, List<Cycle> cycles) {
    /** From {@code firstRank} on, the blocks' pattern of {@code period} ranks comes {@code repeats} times. */
    public record Cycle(int firstRank, int period, int repeats, List<Block> blocks) {}

    /** From {@code offset} into the pattern, {@code hosts} consecutive hosts take {@code ranksEach} ranks each. */
    public record Block(int offset, int firstHost, int hosts, int ranksEach) {}

    /** The map in which rank {@code r} is on host {@code hostOfRank[r]}. */
    public static RankMap of(int... hostOfRank) {
        List<Block> blocks = blocks(hostOfRank);
        int[] nextAlike = nextAlike(blocks);
        List<Cycle> cycles = new ArrayList<>();
        int unplaced = 0;
        int at = 0;
        while (at < blocks.size()) {
            int length = nextAlike[at] - at;
            int repeats = length > 0 ? repeats(blocks, at, length) : 1;
            if (repeats == 1) {
                at++;
                continue;
            }
            if (unplaced < at) {
                cycles.add(cycle(blocks.subList(unplaced, at), 1));
            }
            cycles.add(cycle(blocks.subList(at, at + length), repeats));
            at += length * repeats;
            unplaced = at;
        }
        if (unplaced < at) {
            cycles.add(cycle(blocks.subList(unplaced, at), 1));
        }
        return new RankMap(hostOfRank.length, List.copyOf(cycles));
    }

    /** The index in {@link JobSpec#hosts} of this rank's host. */
    public int hostOf(int rank) {
        if (rank < 0 || rank >= size) {
            throw new IndexOutOfBoundsException("rank " + rank + " in a job of " + size);
        }
        Cycle cycle = lastStartingBy(rank, cycles, Cycle::firstRank);
        int offset = (rank - cycle.firstRank) % cycle.period;
        Block block = lastStartingBy(offset, cycle.blocks, Block::offset);
        return block.firstHost + (offset - block.offset) / block.ranksEach;
    }

    /** This host's ranks in ascending order, which is the order of their local ranks. */
    public int[] ranksOn(int host) {
        int[] ranks = new int[0];
        for (Cycle cycle : cycles) {
            for (Block block : cycle.blocks) {
                if (host < block.firstHost || host >= block.firstHost + block.hosts) {
                    continue;
                }
                int first = cycle.firstRank + block.offset + (host - block.firstHost) * block.ranksEach;
                int count = ranks.length;
                ranks = Arrays.copyOf(ranks, count + cycle.repeats * block.ranksEach);
                for (int i = 0; count + i < ranks.length; i++) {
                    ranks[count + i] = first + i / block.ranksEach * cycle.period + i % block.ranksEach;
                }
            }
        }
        Arrays.sort(ranks);
        return ranks;
    }

    /** The same for all hosts that have ranks, in the order of their first ones, and in time linear in the ranks. */
    public Map<Integer, List<Integer>> byHost() {
        Map<Integer, List<Integer>> byHost = new LinkedHashMap<>();
        for (int rank = 0; rank < size; rank++) {
            byHost.computeIfAbsent(hostOf(rank), first -> new ArrayList<>(1)).add(rank);
        }
        return byHost;
    }

    private static <T> T lastStartingBy(int position, List<T> sorted, ToIntFunction<T> start) {
        int low = 0;
        int high = sorted.size() - 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (start.applyAsInt(sorted.get(middle)) <= position) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return sorted.get(low);
    }

    /** The whole job as blocks, whose offsets are ranks. */
    private static List<Block> blocks(int[] hostOfRank) {
        List<Block> blocks = new ArrayList<>();
        int rank = 0;
        while (rank < hostOfRank.length) {
            int ranksEach = runLength(hostOfRank, rank);
            int hosts = 1;
            int next = rank + ranksEach;
            while (next < hostOfRank.length
                    && hostOfRank[next] == hostOfRank[rank] + hosts
                    && runLength(hostOfRank, next) == ranksEach) {
                hosts++;
                next += ranksEach;
            }
            blocks.add(new Block(rank, hostOfRank[rank], hosts, ranksEach));
            rank = next;
        }
        return blocks;
    }

    private static int runLength(int[] values, int from) {
        int to = from;
        while (to < values.length && values[to] == values[from]) {
            to++;
        }
        return to - from;
    }

    /** For each block, the next one that starts on the same host, or 0: where its pattern may begin again. */
    private static int[] nextAlike(List<Block> blocks) {
        int[] next = new int[blocks.size()];
        Map<Integer, Integer> seen = new HashMap<>();
        for (int i = next.length - 1; i >= 0; i--) {
            Integer later = seen.put(blocks.get(i).firstHost, i);
            next[i] = later == null ? 0 : later;
        }
        return next;
    }

    private static int repeats(List<Block> blocks, int from, int length) {
        int end = from + length;
        while (end < blocks.size() && alike(blocks.get(end), blocks.get(end - length))) {
            end++;
        }
        return (end - from) / length;
    }

    private static boolean alike(Block a, Block b) {
        return a.firstHost == b.firstHost && a.hosts == b.hosts && a.ranksEach == b.ranksEach;
    }

    private static Cycle cycle(List<Block> pattern, int repeats) {
        List<Block> blocks = new ArrayList<>();
        int period = 0;
        for (Block block : pattern) {
            blocks.add(new Block(period, block.firstHost, block.hosts, block.ranksEach));
            period += block.hosts * block.ranksEach;
        }
        return new Cycle(pattern.get(0).offset, period, repeats, List.copyOf(blocks));
    }
}
