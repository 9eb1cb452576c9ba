package jrun.launcher.plan.allocation;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import jrun.launcher.text.Text;

/** Slurm's compressed lists, of hosts ({@code r[1-2]n[08-11],login}) and of counts ({@code 2(x3),1}). */
public final class HostList {
    static final int MAX_HOSTS = 100_000;

    private HostList() {}

    /** Splits at the commas and blanks that are outside brackets. */
    static List<String> items(String list) {
        List<String> items = new ArrayList<>();
        boolean inBrackets = false;
        int from = 0;
        for (int i = 0; i <= list.length(); i++) {
            char c = i < list.length() ? list.charAt(i) : ',';
            inBrackets = i < list.length() && (c == '[' || (inBrackets && c != ']'));
            if (!inBrackets && (c == ',' || Character.isWhitespace(c))) {
                if (from < i) {
                    items.add(list.substring(from, i));
                }
                from = i + 1;
            }
        }
        return items;
    }

    /**
     * The names in order, repeats included.
     *
     * @throws IllegalArgumentException with a message fit for the user
     */
    public static List<String> expand(String list) {
        List<String> names = new ArrayList<>();
        for (String item : items(list)) {
            expandItem(item, names);
        }
        return names;
    }

    /** In Slurm's order: the last bracket varies fastest, and then the others from the first on. */
    private static void expandItem(String item, List<String> names) {
        List<String> prefixes = List.of("");
        int from = 0;
        for (int open = item.indexOf('['); open >= 0; open = item.indexOf('[', from)) {
            int close = item.indexOf(']', open);
            if (close < 0) {
                throw new IllegalArgumentException("a [ is not closed");
            }
            List<String> numbers = numbers(item.substring(open + 1, close));
            requireFew(names.size() + (long) prefixes.size() * numbers.size());
            boolean last = item.indexOf('[', close) < 0;
            List<String> longer = new ArrayList<>();
            for (int i = 0; i < prefixes.size() * numbers.size(); i++) {
                String prefix = prefixes.get(last ? i / numbers.size() : i % prefixes.size());
                String number = numbers.get(last ? i % numbers.size() : i / prefixes.size());
                longer.add(prefix + item.substring(from, open) + number);
            }
            prefixes = longer;
            from = close + 1;
        }
        for (String prefix : prefixes) {
            names.add(prefix + item.substring(from));
        }
    }

    private static List<String> numbers(String ranges) {
        List<String> numbers = new ArrayList<>();
        for (String range : ranges.split(",", -1)) {
            String[] bounds = range.split("-", 2);
            String first = bounds[0].strip();
            int low = Text.number(first);
            int high = Text.number(bounds[bounds.length - 1].strip());
            if (low < 0 || high < low) {
                throw new IllegalArgumentException(
                        Text.quote(range) + " is not a number or a rising range, as in n[1-4,7]");
            }
            requireFew(numbers.size() + (long) high - low + 1);
            for (long number = low; number <= high; number++) {
                String digits = Long.toString(number);
                numbers.add("0".repeat(Math.max(0, first.length() - digits.length())) + digits);
            }
        }
        return numbers;
    }

    /** @throws IllegalArgumentException with a message fit for the user */
    static List<Integer> counts(String list) {
        List<Integer> counts = new ArrayList<>();
        for (String item : list.split(",", -1)) {
            int open = item.endsWith(")") ? item.indexOf("(x") : -1;
            int count = Text.number(open < 0 ? item : item.substring(0, open));
            int repeats = open < 0 ? 1 : Text.number(item.substring(open + 2, item.length() - 1));
            if (count < 0 || repeats < 1) {
                throw new IllegalArgumentException("expected counts such as 2(x3),1");
            }
            requireFew((long) counts.size() + repeats);
            counts.addAll(Collections.nCopies(repeats, count));
        }
        return counts;
    }

    static void requireFew(long hosts) {
        if (hosts > MAX_HOSTS) {
            throw new IllegalArgumentException("that is more than the " + MAX_HOSTS + " hosts that a job can have");
        }
    }
}
