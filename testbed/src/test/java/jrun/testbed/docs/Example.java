package jrun.testbed.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A fenced block, with the marks that stand in comments above it. docs/testing.md says what each mark means. */
record Example(String place, Map<String, String> marks, String language, String text) {
    private static final List<String> WITH_VALUE = List.of("not run", "file", "cluster", "given", "needs", "varies");
    private static final List<String> WITHOUT_VALUE = List.of("any order", "eventually");

    /** A command of a console block, and the output that stands under it. */
    record Step(String command, String shown) {}

    Example {
        marks.forEach((name, value) -> assertThat(value.isBlank() ? WITHOUT_VALUE : WITH_VALUE)
                .as("%s: the marks that take %s value", place, value.isBlank() ? "no" : "a")
                .contains(name));
    }

    static Map<String, String> readMarks(String comments) {
        Map<String, String> marks = new HashMap<>();
        comments.lines()
                .map(line -> line.replaceAll("^<!-- | -->$", "").split(": ", 2))
                .forEach(mark -> marks.put(mark[0], mark.length == 2 ? mark[1] : ""));
        return marks;
    }

    Optional<String> mark(String name) {
        return Optional.ofNullable(marks.get(name));
    }

    boolean has(String mark) {
        return marks.containsKey(mark);
    }

    List<Step> steps() {
        assertThat(text).as(place).startsWith("$ ");
        List<Step> steps = new ArrayList<>();
        for (String step : text.substring(2).split("(?m)^\\$ ", -1)) {
            String[] parts = step.split("\n", 2);
            steps.add(new Step(parts[0], parts[1]));
        }
        return steps;
    }

    /** Whether a command's output is the one that the page shows. */
    boolean shows(Step step, String output) {
        String pattern = comparable(step.shown())
                .map(line -> line.strip().equals("...") ? "(?:.*\n)*?" : Pattern.quote(line + "\n"))
                .collect(Collectors.joining());
        return comparable(output)
                .map(line -> line + "\n")
                .collect(Collectors.joining())
                .matches(pattern);
    }

    private Stream<String> comparable(String output) {
        Stream<String> lines = output.lines().map(String::stripTrailing);
        if (has("varies")) {
            // A value of another width moves the columns after it.
            lines = lines.map(line -> line.replaceAll(marks.get("varies"), "*").replaceAll(" +", " "));
        }
        return has("any order") ? lines.sorted() : lines;
    }
}
