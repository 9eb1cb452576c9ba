package jrun.testbed.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** How a command ended. A status above 128 stands for a signal, as in the shell. */
public record Result(int status, String out, String err) {
    /** A loaded machine can make any launch slow enough for jrun to say so. */
    private static final Pattern SLOW_LAUNCH_NOTICE = Pattern.compile("jrun: waiting \\d+s for .*");

    public List<String> lines() {
        return out.lines().toList();
    }

    /** Stderr, without the notice that a launch is slow. */
    public String complaints() {
        return err.lines()
                .filter(line -> !SLOW_LAUNCH_NOTICE.matcher(line).matches())
                .map(line -> line + "\n")
                .collect(Collectors.joining());
    }

    /** The first line of each of jrun's own messages. */
    public List<String> messages() {
        return complaints().lines().filter(line -> line.startsWith("jrun: ")).toList();
    }

    public Result assertStatus(int expected) {
        assertThat(status).as("exit status, after this on stderr: %s", err).isEqualTo(expected);
        return this;
    }

    /** Status 0, and not a word on stderr. */
    public Result assertSuccess() {
        assertStatus(0);
        assertThat(complaints()).as("stderr").isEmpty();
        return this;
    }

    /** The given status, and exactly one message from jrun, in which all the given words stand. */
    public Result assertFailure(int expectedStatus, String... words) {
        assertStatus(expectedStatus);
        assertThat(messages()).as("jrun's messages").hasSize(1);
        String complaints = complaints();
        String message = complaints.substring(complaints.indexOf(messages().get(0)));
        for (String word : words) {
            assertThat(message).containsIgnoringCase(word);
        }
        return this;
    }

    /** Stdout has exactly these lines, in any order. */
    public Result assertLines(String... expected) {
        assertThat(lines()).as("stdout").containsExactlyInAnyOrder(expected);
        return this;
    }

    public static int occurrences(String text, String part) {
        return text.split(Pattern.quote(part), -1).length - 1;
    }
}
