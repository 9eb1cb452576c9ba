package jrun.protocol;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import jrun.os.hardware.Ranges;

/** Any processes of a cluster, such as those that meet in a fence. A whole job is a few numbers, whatever its size. */
public record ProcessSet(List<Part> parts) {
    /** Some of one job's ranks, as {@link Ranges}. The parts are in the order of their jobs. */
    public record Part(int job, String ranks) {}

    public static ProcessSet of(Collection<ProcessId> processes) {
        SortedMap<Integer, BitSet> ranksByJob = new TreeMap<>();
        processes.forEach(
                id -> ranksByJob.computeIfAbsent(id.job(), job -> new BitSet()).set(id.rank()));
        return of(ranksByJob);
    }

    public static ProcessSet of(SortedMap<Integer, BitSet> ranksByJob) {
        List<Part> parts = new ArrayList<>();
        ranksByJob.forEach((job, ranks) -> parts.add(new Part(job, Ranges.format(ranks))));
        return new ProcessSet(List.copyOf(parts));
    }

    static ProcessSet wholeJob(int job, int size) {
        return new ProcessSet(List.of(new Part(job, size == 1 ? "0" : "0-" + (size - 1))));
    }

    public List<Integer> jobs() {
        return parts.stream().map(Part::job).toList();
    }

    public BitSet ranksOf(int job) {
        for (Part part : parts) {
            if (part.job == job) {
                return Ranges.parse(part.ranks);
            }
        }
        return new BitSet();
    }

    /** Such as {@code 1:0-3 2:0}. It stands for the set in maps, since a record's own hash takes 50 ms to link. */
    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(" ");
        parts.forEach(part -> text.add(part.job + ":" + part.ranks));
        return text.toString();
    }
}
