package jrun.launcher.plan.allocation;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import jrun.launcher.cli.TextFile;
import jrun.launcher.cli.TextFile.Line;
import jrun.launcher.cli.UsageException;
import jrun.launcher.text.Text;
import jrun.protocol.spec.SlotList;

/**
 * Open MPI's {@code rank N=HOST [slot=LIST]} lines.
 *
 * @param lines by rank
 */
public record Rankfile(String name, List<RankLine> lines) {
    private static final String FORM = "expected a line such as: rank 0=n1 slot=0-3";
    private static final String RELATIVE = "+n";

    /**
     * Where one rank runs.
     *
     * @param host a name, or {@code +nK} for the allocation's host K
     * @param slotList empty if the rank is not bound
     */
    public record RankLine(String host, String slotList, String at) {
        boolean isRelative() {
            return host.startsWith(RELATIVE);
        }

        int relativeIndex() {
            return Text.number(host.substring(RELATIVE.length()));
        }

        Entry entry() throws UsageException {
            List<Entry> entries = Entry.list(host, at);
            if (entries.size() != 1 || entries.get(0).slots().form() != Entry.Form.BARE) {
                throw new UsageException(at + ": a rank has one host; " + FORM);
            }
            return Entry.counted(entries.get(0).name(), 1, at)
                    .with(entries.get(0).login());
        }
    }

    public static Rankfile read(String name, String directory) throws UsageException {
        return of(name, TextFile.read("rankfile", name, directory, TextFile.Comments.HASH_AND_C));
    }

    static Rankfile of(String name, List<Line> lines) throws UsageException {
        Map<Integer, RankLine> byRank = new TreeMap<>();
        for (Line line : lines) {
            List<String> words = Hostfile.words(line.text());
            if (words.size() < 2 || !words.get(0).equalsIgnoreCase("rank")) {
                throw line.refusal(FORM);
            }
            String[] assignment = words.get(1).split("=", 2);
            int rank = Text.number(assignment[0]);
            if (rank < 0 || assignment.length < 2) {
                throw line.refusal(FORM);
            }
            RankLine rankLine = new RankLine(assignment[1], slotList(words.subList(2, words.size()), line), line.at());
            RankLine earlier = byRank.put(rank, rankLine);
            if (earlier != null) {
                throw line.refusal("rank " + rank + " is already placed, at " + earlier.at);
            }
        }
        for (int rank = 0; rank < Math.max(1, byRank.size()); rank++) {
            if (!byRank.containsKey(rank)) {
                throw new UsageException("rankfile " + Text.quote(name) + " has no line for rank " + rank);
            }
        }
        return new Rankfile(name, List.copyOf(byRank.values()));
    }

    private static String slotList(List<String> words, Line line) throws UsageException {
        if (words.isEmpty()) {
            return "";
        }
        String[] pair = words.get(0).split("=", 2);
        if (words.size() > 1
                || pair.length < 2
                || !List.of("slot", "slots").contains(pair[0].toLowerCase(Locale.ROOT))) {
            throw line.refusal(FORM);
        }
        try {
            SlotList.parse(pair[1]);
            return pair[1];
        } catch (IllegalArgumentException e) {
            throw line.refusal("slot=" + Text.quote(pair[1]) + " is not a list of cores such as 0-3, 1:0-1 or 1:*");
        }
    }

    /** Its hosts, with a slot for each rank, for a job that has no other source of them. */
    List<Entry> entries() throws UsageException {
        List<Entry> entries = new ArrayList<>();
        for (RankLine rankLine : lines) {
            if (!rankLine.isRelative()) {
                entries.add(rankLine.entry());
            }
        }
        return entries;
    }
}
