package jrun.launcher.options;

import java.util.ArrayList;
import java.util.List;
import jrun.launcher.options.TextFile.Line;
import jrun.launcher.options.WordReader.Part;

/** A file with one program a line, each written as on the command line but with no shell to quote or expand. */
final class Appfile {
    private Appfile() {}

    static List<Part> read(Value name, List<Part> commandLine, String directory) throws UsageException {
        if (commandLine.size() > 1 || !commandLine.get(0).words().isEmpty()) {
            throw name.refusal("the programs come from this file, so the command line cannot name one");
        }
        List<Part> parts = parts(TextFile.read("appfile", name.text(), directory, TextFile.Comments.HASH));
        if (parts.stream().allMatch(part -> part.words().isEmpty())) {
            throw name.refusal("the file names no program");
        }
        return parts;
    }

    static List<Part> parts(List<Line> lines) throws UsageException {
        List<Part> parts = new ArrayList<>();
        for (Line line : lines) {
            if (line.text().startsWith("//")) {
                continue;
            }
            if (line.text().endsWith("\\")) {
                throw line.refusal("a line cannot be continued; write each program on one");
            }
            for (Part part : WordReader.read(Text.words(line.text()), line.at() + ": ")) {
                if (has(part.values(), Option.APPFILE)) {
                    throw line.refusal("an appfile cannot name another");
                }
                if (!part.values().isEmpty() || !part.words().isEmpty()) {
                    parts.add(part);
                }
            }
        }
        return parts;
    }

    /**
     * Puts the command line's options before each program. Its hosts go only to the first that names none, as they
     * would on a command line: the later ones share them, and their slots count once.
     */
    static List<Part> withCommonOptions(List<Part> parts, List<Value> common) {
        List<Value> withoutHosts = new ArrayList<>(common);
        withoutHosts.removeIf(value -> value.option() == Option.HOST || value.option() == Option.HOSTFILE);
        List<Part> completed = new ArrayList<>();
        boolean hostsPlaced = false;
        for (Part part : parts) {
            List<Value> values = new ArrayList<>();
            if (!part.words().isEmpty()) {
                boolean takesHosts =
                        !hostsPlaced && !has(part.values(), Option.HOST) && !has(part.values(), Option.HOSTFILE);
                hostsPlaced |= takesHosts;
                values.addAll(takesHosts ? common : withoutHosts);
            }
            values.addAll(part.values());
            completed.add(new Part(values, part.words(), part.place()));
        }
        return completed;
    }

    private static boolean has(List<Value> values, Option option) {
        return values.stream().anyMatch(value -> value.option() == option);
    }
}
