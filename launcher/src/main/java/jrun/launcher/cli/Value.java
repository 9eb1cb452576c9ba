package jrun.launcher.cli;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jrun.launcher.text.Text;

/**
 * One use of an option.
 *
 * @param origin where the user wrote it, for messages: {@code -np}, {@code JRUN_OPT_RADIX}, {@code jobs.app:3: -np}
 * @param words its values; a flag has {@code true} or {@code false}
 */
public record Value(Option option, String origin, List<String> words) {
    private static final Duration LONGEST = Duration.ofDays(3650);
    private static final List<String> ON = Text.words("true yes on 1 t y enabled enable");
    private static final List<String> OFF = Text.words("false no off 0 f n disabled disable");

    public String text() {
        return words.get(0);
    }

    /** The text as a keyword, which may be typed in any case. */
    public String keyword() {
        return text().strip().toLowerCase(Locale.ROOT);
    }

    /** The same source, saying something else. */
    public Value as(Option other, String... otherWords) {
        return new Value(other, origin, List.of(otherWords));
    }

    /** The same source and text, for another option. */
    List<Value> means(Option other) {
        return List.of(as(other, text()));
    }

    /** The same source, as one that the user is to be warned of. */
    Value ignored(String advice) {
        return as(Option.IGNORED, advice);
    }

    /** As against taken from a variable or a file of settings. */
    boolean isTyped() {
        return origin.startsWith("-") || origin.contains(": -");
    }

    /** The option as it was typed, without its dashes and in lower case unless it is one letter. */
    String spelling() {
        return Spellings.bare(
                origin.substring(origin.lastIndexOf(": ") + 1).strip().split(" ", 2)[0]);
    }

    public UsageException refusal(String why) {
        return new UsageException(origin + " " + Text.quote(text()) + ": " + why);
    }

    public int number(int least) throws UsageException {
        int number = Text.number(text().strip());
        if (number < least) {
            throw refusal("expected a whole number from " + least + " to " + Integer.MAX_VALUE);
        }
        return number;
    }

    public boolean isOn() throws UsageException {
        if (!isOff() && !ON.contains(keyword())) {
            throw refusal("expected true or false");
        }
        return !isOff();
    }

    boolean isOff() {
        return OFF.contains(keyword());
    }

    /** The items of a comma-separated list. */
    public List<String> items() {
        List<String> items = new ArrayList<>(List.of(text().split(",", -1)));
        items.replaceAll(String::strip);
        items.removeIf(String::isEmpty);
        return items;
    }

    Duration duration() throws UsageException {
        Matcher time =
                Pattern.compile("(\\d+\\.?\\d*|\\.\\d+)\\s*(ms|s|m|min|h|)").matcher(keyword());
        if (!time.matches()) {
            throw refusal("expected a time such as 500ms, 5s, 2m or 1h");
        }
        long millisEach = switch (time.group(2)) {
            case "ms" -> 1;
            case "m", "min" -> 60_000;
            case "h" -> 3_600_000;
            default -> 1000;
        };
        BigDecimal millis = new BigDecimal(time.group(1)).multiply(BigDecimal.valueOf(millisEach));
        if (millis.compareTo(BigDecimal.valueOf(LONGEST.toMillis())) > 0) {
            throw refusal("that is more than ten years");
        }
        return Duration.ofMillis(millis.setScale(0, RoundingMode.UP).longValue());
    }

    List<String> shellWords() throws UsageException {
        return ShellWords.split(text(), false).orElseThrow(() -> refusal(ShellWords.UNCLOSED));
    }
}
