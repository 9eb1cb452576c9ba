package jrun.launcher.cli;

import java.util.ArrayList;
import java.util.List;
import jrun.launcher.cli.TextFile.Line;
import jrun.launcher.text.Text;

/** A file with one program a line, each written as on the command line but with no shell to quote or expand. */
final class Appfile {
    private Appfile() {}

    static List<Segment> read(Value name, List<Segment> commandLine, String directory) throws UsageException {
        if (commandLine.size() > 1 || !commandLine.get(0).words().isEmpty()) {
            throw name.refusal("the programs come from this file, so the command line cannot name one");
        }
        List<Segment> segments = new ArrayList<>();
        for (Line line : TextFile.read("appfile", name.text(), directory, TextFile.Comments.HASH)) {
            if (!line.text().startsWith("//")) {
                segments.addAll(segments(line));
            }
        }
        if (segments.stream().allMatch(segment -> segment.words().isEmpty())) {
            throw name.refusal("the file names no program");
        }
        return segments;
    }

    private static List<Segment> segments(Line line) throws UsageException {
        if (line.text().endsWith("\\")) {
            throw line.refusal("a line cannot be continued; write each program on one");
        }
        List<Segment> segments = WordReader.read(Text.words(line.text()), line.at() + ": ");
        if (segments.stream().anyMatch(segment -> segment.options().has(Option.APPFILE))) {
            throw line.refusal("an appfile cannot name another");
        }
        segments.removeIf(segment ->
                segment.options().values().isEmpty() && segment.words().isEmpty());
        return segments;
    }

    /**
     * Puts the command line's options before each program. Its hosts go only to the first that names none, as they
     * would on a command line: the later ones share them, and their slots count once.
     */
    static List<Segment> withCommonOptions(List<Segment> segments, List<Value> common) {
        List<Value> withoutHosts = new ArrayList<>(common);
        withoutHosts.removeIf(value -> Option.HOST_LISTS.contains(value.option()));
        List<Segment> completed = new ArrayList<>();
        boolean hostsPlaced = false;
        for (Segment segment : segments) {
            boolean runs = !segment.words().isEmpty();
            boolean takesHosts = runs && !hostsPlaced && !segment.options().hasAny(Option.HOST_LISTS);
            hostsPlaced |= takesHosts;
            completed.add(runs ? segment.after(takesHosts ? common : withoutHosts) : segment);
        }
        return completed;
    }
}
