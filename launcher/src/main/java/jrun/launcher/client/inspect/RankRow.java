package jrun.launcher.client.inspect;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import jrun.launcher.runtime.Family;
import jrun.launcher.runtime.job.Deadlock;
import jrun.launcher.runtime.job.JobView;
import jrun.launcher.text.Folding;
import jrun.launcher.text.JsonWords;
import jrun.launcher.text.Table;
import jrun.protocol.MpiWait;
import jrun.protocol.RankStatus;

/**
 * One rank in {@code --ps JOB}. This is also its JSON, which scripts rely on: fields may be added, but never changed.
 *
 * @param job its job's number in the family, where the user's own is 1
 * @param waitsFor what a Java rank has waited for in MPI, for a second or more
 */
record RankRow(
        int rank,
        String host,
        Optional<Long> pid,
        String state,
        long cpuMillis,
        long residentBytes,
        int job,
        Optional<String> waitsFor) {
    private static final int MAX_UNFOLDED = 32;

    static List<RankRow> of(List<Family.View> family) {
        return family.stream()
                .flatMap(each -> of(each.job(), each.view()).stream())
                .toList();
    }

    private static List<RankRow> of(int job, JobView view) {
        List<RankRow> rows = new ArrayList<>();
        Set<Integer> deadlocked = Deadlock.ranksIn(view);
        for (JobView.Rank each : view.ranks()) {
            RankStatus status = each.status();
            rows.add(new RankRow(
                    status.rank(),
                    each.host(),
                    status.pid() == 0 ? Optional.empty() : Optional.of(status.pid()),
                    deadlocked.contains(status.rank()) ? "deadlocked" : JsonWords.of(status.state()),
                    status.cpuMillis(),
                    status.residentBytes(),
                    job,
                    status.waiting().map(MpiWait::what)));
        }
        view.silent()
                .forEach(location -> rows.add(new RankRow(
                        location.rank(), location.host(), Optional.empty(), "unknown", 0, 0, job, Optional.empty())));
        rows.sort(Comparator.comparingInt(RankRow::rank));
        return rows;
    }

    /** A line for each rank or, if there are many, for each state and wait. */
    static String table(List<RankRow> ranks) {
        Map<Object, List<RankRow>> groups = new LinkedHashMap<>();
        for (RankRow row : ranks) {
            groups.computeIfAbsent(
                            List.of(row.job, ranks.size() > MAX_UNFOLDED ? row.state : row.rank, row.waitsFor),
                            key -> new ArrayList<>())
                    .add(row);
        }
        List<List<String>> lines =
                new ArrayList<>(List.of(List.of("JOB", "RANK", "HOST", "PID", "STATE", "CPU", "MEMORY", "WAITS FOR")));
        for (List<RankRow> group : groups.values()) {
            lines.add(List.of(
                    Integer.toString(group.get(0).job),
                    Folding.numbers(group.stream().map(RankRow::rank).toList()),
                    Folding.hosts(group.stream().map(RankRow::host).toList()),
                    group.size() == 1 ? group.get(0).pid.map(String::valueOf).orElse("-") : "-",
                    group.get(0).state.replace("in_fence", "in a fence"),
                    range(group, RankRow::cpuMillis, millis -> String.format(Locale.ROOT, "%.1f", millis / 1000.0))
                            + " s",
                    range(group, RankRow::residentBytes, bytes -> Long.toString(bytes >> 20)) + " MiB",
                    group.get(0).waitsFor.orElse("")));
        }
        int firstColumn = ranks.stream().anyMatch(row -> row.job > 1) ? 0 : 1;
        int unused = ranks.stream().anyMatch(row -> row.waitsFor.isPresent()) ? 0 : 1;
        return Table.of(
                "",
                lines.stream()
                        .map(line -> line.subList(firstColumn, line.size() - unused))
                        .toList());
    }

    private static String range(List<RankRow> group, ToLongFunction<RankRow> figure, LongFunction<String> written) {
        LongSummaryStatistics all = group.stream().mapToLong(figure).summaryStatistics();
        String least = written.apply(all.getMin());
        String most = written.apply(all.getMax());
        return least.equals(most) ? least : least + "-" + most;
    }
}
