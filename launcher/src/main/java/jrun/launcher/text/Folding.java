package jrun.launcher.text;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.LongFunction;

/** Short forms for messages. */
public final class Folding {
    private static final int MAX_DIGITS = 15;

    private Folding() {}

    /** Such as {@code n[01-64],login}, which is also a node list for Slurm. */
    public static String hosts(Collection<String> names) {
        Map<Series, SortedSet<Long>> numbersBySeries = new LinkedHashMap<>();
        for (String name : new LinkedHashSet<>(names)) {
            int digitsFrom = name.length();
            while (digitsFrom > 0 && name.charAt(digitsFrom - 1) >= '0' && name.charAt(digitsFrom - 1) <= '9') {
                digitsFrom--;
            }
            int width = name.length() - digitsFrom;
            boolean isAddress = name.contains(":") || (!name.isEmpty() && Character.isDigit(name.charAt(0)));
            if (width == 0 || width > MAX_DIGITS || isAddress) {
                numbersBySeries.putIfAbsent(new Series(name, 0), new TreeSet<>());
                continue;
            }
            Series padded = new Series(name.substring(0, digitsFrom), width);
            boolean isPadded = name.charAt(digitsFrom) == '0' || numbersBySeries.containsKey(padded);
            numbersBySeries
                    .computeIfAbsent(isPadded ? padded : new Series(padded.prefix, 1), series -> new TreeSet<>())
                    .add(Long.parseLong(name.substring(digitsFrom)));
        }
        List<String> parts = new ArrayList<>();
        numbersBySeries.forEach((series, numbers) -> {
            String ranges = ranges(numbers, series::pad);
            parts.add(series.prefix + (numbers.size() > 1 ? "[" + ranges + "]" : ranges));
        });
        return String.join(",", parts);
    }

    /** Such as {@code rank 3} or {@code ranks 0-3,7}. */
    public static String ranks(Collection<Integer> ranks) {
        return (new TreeSet<>(ranks).size() == 1 ? "rank " : "ranks ") + numbers(ranks);
    }

    /** Such as {@code 0-3,7}. */
    public static String numbers(Collection<Integer> numbers) {
        SortedSet<Long> sorted = new TreeSet<>();
        numbers.forEach(number -> sorted.add((long) number));
        return ranges(sorted, Long::toString);
    }

    /** As a user would type it. */
    public static String duration(Duration duration) {
        return duration.toMillis() % 1000 == 0 ? duration.toSeconds() + "s" : duration.toMillis() + "ms";
    }

    private static String ranges(SortedSet<Long> numbers, LongFunction<String> written) {
        StringBuilder text = new StringBuilder();
        for (long number : numbers) {
            if (!numbers.contains(number - 1)) {
                text.append(text.isEmpty() ? "" : ",").append(written.apply(number));
            } else if (!numbers.contains(number + 1)) {
                text.append('-').append(written.apply(number));
            }
        }
        return text.toString();
    }

    /** Names that differ only in a final number of at least {@code width} digits. */
    private record Series(String prefix, int width) {
        String pad(long number) {
            String digits = Long.toString(number);
            return "0".repeat(Math.max(0, width - digits.length())) + digits;
        }

        // Written out, since every srun command needs them, and a record's own take 15 ms to link.

        @Override
        public boolean equals(Object other) {
            return other instanceof Series series && series.prefix.equals(prefix) && series.width == width;
        }

        @Override
        public int hashCode() {
            return 31 * prefix.hashCode() + width;
        }
    }
}
