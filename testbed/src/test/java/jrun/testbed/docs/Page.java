package jrun.testbed.docs;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import jrun.testbed.harness.Io;

/** A Markdown file, as far as the manual uses Markdown: fenced blocks, headings and inline links. */
record Page(Path file, String text) {
    /** The comments directly above the fence, the fence, the language and the content. */
    private static final Pattern BLOCK =
            Pattern.compile("(?m)((?:^<!-- .* -->\\n)*)^ *(```+|~~~+)(.*)\\n((?s:.*?))^ *\\2$");

    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");
    private static final Pattern LINK = Pattern.compile("]\\(([^)\\s]+)\\)");

    static Page read(Path file) {
        return new Page(file, Io.read(file));
    }

    /** Without the blocks that are marked as not run. */
    List<Example> examples() {
        return BLOCK.matcher(text)
                .results()
                .map(block -> new Example(
                        this + ":" + lineOf(block.start(2)),
                        Example.readMarks(block.group(1)),
                        block.group(3),
                        block.group(4)))
                .filter(example -> !example.has("not run"))
                .toList();
    }

    List<String> brokenLinks() {
        List<String> broken = new ArrayList<>();
        for (MatchResult link : LINK.matcher(prose()).results().toList()) {
            if (!link.group(1).contains("://") && !leadsSomewhere(link.group(1))) {
                broken.add(link.group(1));
            }
        }
        return broken;
    }

    @Override
    public String toString() {
        return file.getFileName().toString();
    }

    private boolean leadsSomewhere(String link) {
        String[] parts = link.split("#", 2);
        if (parts[0].isEmpty()) {
            return anchors().contains(parts[1]);
        }
        Path target = file.resolveSibling(parts[0]);
        return Files.exists(target)
                && (parts.length == 1 || read(target).anchors().contains(parts[1]));
    }

    /** As GitHub names them. */
    private List<String> anchors() {
        return HEADING.matcher(prose())
                .results()
                .map(heading -> heading.group(1)
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private String prose() {
        return BLOCK.matcher(text).replaceAll("");
    }

    private long lineOf(int offset) {
        return text.substring(0, offset).chars().filter(c -> c == '\n').count() + 1;
    }
}
