package jrun.launcher.plan;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import jrun.launcher.cli.UsageException;
import jrun.launcher.plan.allocation.Allocation;
import jrun.launcher.plan.allocation.Offer;
import jrun.launcher.text.Table;
import jrun.launcher.text.Text;
import jrun.os.hardware.NodeFacts;
import jrun.protocol.spec.Binding;
import jrun.protocol.spec.BindingException;
import jrun.protocol.spec.JobSpec;
import jrun.protocol.spec.OtherJobs;
import jrun.protocol.spec.Program;

/** The tables of {@code --display-allocation}, {@code --display-map} and {@code --do-not-launch}. */
final class Listing {
    private static final int LEAST_STRIDED = 5;

    private Listing() {}

    static String allocation(Allocation allocation, List<Integer> started, JobSpec spec) {
        Map<Integer, String> reported = new HashMap<>();
        for (int i = 0; i < started.size(); i++) {
            reported.put(started.get(i), spec.slots().perHost().get(i).toString());
        }
        List<List<String>> rows = new ArrayList<>(List.of(List.of("HOST", "SLOTS", "MAX SLOTS")));
        for (int i = 0; i < allocation.nodes().size(); i++) {
            Allocation.Node node = allocation.nodes().get(i);
            rows.add(List.of(
                    node.host().name(),
                    node.slots().isPresent() ? "" + node.slots().getAsInt() : reported.getOrDefault(i, "its cores"),
                    node.maxSlots() == Integer.MAX_VALUE ? "-" : "" + node.maxSlots()));
        }
        String sources =
                allocation.offers().stream().map(Offer::source).distinct().collect(Collectors.joining(", "));
        return table("Allocation: " + Text.count(allocation.nodes().size(), "host") + " from " + sources, rows);
    }

    static String map(JobSpec spec) {
        List<List<String>> rows = new ArrayList<>(List.of(List.of("HOST", "SLOTS", "COUNT", "RANKS")));
        for (int host = 0; host < spec.hosts().size(); host++) {
            int[] ranks = spec.ranks().ranksOn(host);
            if (ranks.length > 0) {
                rows.add(List.of(
                        spec.hosts().get(host), "" + spec.slots().perHost().get(host), "" + ranks.length, fold(ranks)));
            }
        }
        String title =
                "Map: " + Text.count(spec.ranks().size(), "rank") + " on " + Text.count(rows.size() - 1L, "host");
        return table(title, rows) + (spec.programs().size() > 1 ? programs(spec) : "");
    }

    private static String programs(JobSpec spec) {
        List<List<String>> rows = new ArrayList<>(List.of(List.of("RANKS", "PROGRAM")));
        int first = 0;
        for (int i = 0; i < spec.programs().size(); i++) {
            Program program = spec.programs().get(i);
            int last = first + spec.programSizes().get(i) - 1;
            String command = program.executable().name() + " " + String.join(" ", program.arguments());
            rows.add(List.of(first == last ? "" + first : first + "-" + last, command.strip()));
            first = last + 1;
        }
        return table("Programs:", rows);
    }

    static String bindings(JobSpec spec, NodeFacts node) throws UsageException {
        List<List<String>> rows = new ArrayList<>(List.of(List.of("HOST", "RANK", "BOUND TO")));
        Map<BitSet, String> descriptions = new HashMap<>(Map.of(new BitSet(), "-"));
        for (int host = 0; host < spec.hosts().size(); host++) {
            int[] ranks = spec.ranks().ranksOn(host);
            try {
                List<Binding.Assignment> bound = spec.binding().assign(node, ranks, OtherJobs.NONE);
                for (int i = 0; i < ranks.length; i++) {
                    String place = descriptions.computeIfAbsent(bound.get(i).threads(), node.topology()::describe);
                    rows.add(List.of(spec.hosts().get(host), "" + ranks[i], place));
                }
            } catch (BindingException e) {
                throw new UsageException(spec.hosts().get(host) + ", if it is like this machine: " + e.getMessage());
            }
        }
        return table("Bindings:", rows);
    }

    /** {@code 0-3}, {@code 0,4,8}, or {@code 0,4,...,60}. */
    static String fold(int[] ranks) {
        StringJoiner text = new StringJoiner(",");
        int from = 0;
        while (from < ranks.length) {
            int step = from + 1 < ranks.length ? ranks[from + 1] - ranks[from] : 0;
            int to = from;
            while (to + 1 < ranks.length && ranks[to + 1] - ranks[to] == step) {
                to++;
            }
            if (step == 1) {
                text.add(ranks[from] + "-" + ranks[to]);
            } else if (to - from + 1 >= LEAST_STRIDED) {
                text.add(ranks[from] + "," + ranks[from + 1] + ",...," + ranks[to]);
            } else {
                text.add("" + ranks[from]);
                to = from;
            }
            from = to + 1;
        }
        return text.toString();
    }

    private static String table(String title, List<List<String>> rows) {
        return title + "\n" + Table.of("  ", rows);
    }
}
