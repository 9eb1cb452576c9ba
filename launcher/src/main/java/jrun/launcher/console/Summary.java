package jrun.launcher.console;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import jrun.launcher.text.Folding;
import jrun.launcher.text.Table;
import jrun.protocol.Usage;

/** The table of {@code --summary}: one row for the ranks that are near the median, and one for each kind of outlier. */
final class Summary {
    /** How far from the median an outlier is, as a factor either way. */
    private static final double FACTOR = 1.5;

    private static final int WIDEST_CELL = 40;

    /** Those of the last attempt. */
    private final List<Rank> ranks = new ArrayList<>();

    private record Rank(int rank, String host, Usage usage) {}

    private enum Figure {
        WALL("wall time", 500),
        CPU("CPU time", 500),
        MEMORY("peak memory", 16 << 20);

        private final String label;

        /** A smaller difference makes no outlier, whatever its factor. */
        private final long noise;

        Figure(String label, long noise) {
            this.label = label;
            this.noise = noise;
        }

        long of(Rank rank) {
            return switch (this) {
                case WALL -> rank.usage.wallMillis();
                case CPU -> rank.usage.cpuMillis();
                case MEMORY -> rank.usage.peakBytes();
            };
        }

        String range(List<Rank> group) {
            LongSummaryStatistics all = group.stream().mapToLong(this::of).summaryStatistics();
            String least = number(all.getMin());
            String most = number(all.getMax());
            return (least.equals(most) ? least : least + "-" + most) + (this == MEMORY ? " MiB" : " s");
        }

        private String number(long value) {
            return this == MEMORY
                    ? Long.toString(Math.round(value / (double) (1 << 20)))
                    : String.format(Locale.ROOT, "%.2f", value / 1000.0);
        }

        Optional<String> oddity(Rank rank, long median) {
            long value = of(rank);
            boolean near = Math.abs(value - median) < noise || (value <= median * FACTOR && median <= value * FACTOR);
            return near ? Optional.empty() : Optional.of((value > median ? "high " : "low ") + label);
        }
    }

    void record(Event event) {
        if (event instanceof Event.JobStarted) {
            ranks.clear();
        } else if (event instanceof Event.RankEnded ended && ended.usage().isPresent()) {
            ranks.add(new Rank(ended.rank(), ended.host(), ended.usage().get()));
        }
    }

    /** Empty if no rank has run. */
    Optional<String> table() {
        if (ranks.isEmpty()) {
            return Optional.empty();
        }
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("ranks", "hosts", Figure.WALL.label, Figure.CPU.label, Figure.MEMORY.label, ""));
        byOddities()
                .forEach((oddities, group) -> rows.add(List.of(
                        shortened(Folding.numbers(group.stream().map(Rank::rank).toList()), group.size()),
                        shortened(
                                Folding.hosts(group.stream().map(Rank::host).toList()),
                                group.stream().map(Rank::host).distinct().count()),
                        Figure.WALL.range(group),
                        Figure.CPU.range(group),
                        Figure.MEMORY.range(group),
                        oddities)));
        return Optional.of("summary:\n" + Table.of("  ", rows).stripTrailing());
    }

    /** Those with none come first. */
    private Map<String, List<Rank>> byOddities() {
        Map<Figure, Long> medians = new EnumMap<>(Figure.class);
        for (Figure figure : Figure.values()) {
            medians.put(figure, ranks.stream().mapToLong(figure::of).sorted().toArray()[(ranks.size() - 1) / 2]);
        }
        Map<String, List<Rank>> groups = new TreeMap<>();
        ranks.sort(Comparator.comparingInt(Rank::rank));
        for (Rank rank : ranks) {
            StringJoiner oddities = new StringJoiner(", ");
            medians.forEach((figure, median) -> figure.oddity(rank, median).ifPresent(oddities::add));
            groups.computeIfAbsent(oddities.toString(), first -> new ArrayList<>())
                    .add(rank);
        }
        return groups;
    }

    private static String shortened(String list, long count) {
        int comma = list.lastIndexOf(',', WIDEST_CELL);
        return list.length() <= WIDEST_CELL || comma < 0 ? list : list.substring(0, comma) + ",... (" + count + ")";
    }
}
