package jrun.launcher.options;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * One use of an option.
 *
 * @param origin where the user wrote it, for messages: {@code -np}, {@code JRUN_OPT_RADIX}, {@code jobs.app:3: -np}
 * @param words its values; a flag has {@code true} or {@code false}
 */
public record Value(Option option, String origin, List<String> words) {
    private static final Duration LONGEST = Duration.ofDays(3650);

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
        String name = Spellings.withoutDashes(
                origin.substring(origin.lastIndexOf(": ") + 1).strip().split(" ", 2)[0]);
        return name.length() == 1 ? name : name.toLowerCase(Locale.ROOT);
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
        return switch (keyword()) {
            case "true", "yes", "on", "1", "t", "y", "enabled", "enable" -> true;
            default -> {
                if (!isOff()) {
                    throw refusal("expected true or false");
                }
                yield false;
            }
        };
    }

    boolean isOff() {
        return List.of("false", "no", "off", "0", "f", "n", "disabled", "disable")
                .contains(keyword());
    }

    /** The items of a comma-separated list. */
    public List<String> items() {
        List<String> items = new ArrayList<>();
        for (String item : text().split(",", -1)) {
            if (!item.isBlank()) {
                items.add(item.strip());
            }
        }
        return items;
    }

    Duration duration() throws UsageException {
        String text = keyword();
        int end = 0;
        while (end < text.length() && (text.charAt(end) == '.' || Text.isDigit(text.charAt(end)))) {
            end++;
        }
        long millisEach = switch (text.substring(end).strip()) {
            case "ms" -> 1;
            case "", "s" -> 1000;
            case "m", "min" -> 60_000;
            case "h" -> 3_600_000;
            default -> throw notADuration();
        };
        try {
            long millis = new BigDecimal(text.substring(0, end))
                    .multiply(BigDecimal.valueOf(millisEach))
                    .setScale(0, RoundingMode.UP)
                    .longValueExact();
            if (millis > LONGEST.toMillis()) {
                throw refusal("that is more than ten years");
            }
            return Duration.ofMillis(millis);
        } catch (NumberFormatException | ArithmeticException e) {
            throw notADuration();
        }
    }

    private UsageException notADuration() {
        return refusal("expected a time such as 500ms, 5s, 2m or 1h");
    }

    /** Splits at blanks, with a shell's quotes and backslashes but none of its expansions. */
    List<String> shellWords() throws UsageException {
        List<String> split = new ArrayList<>();
        String text = text();
        StringBuilder word = new StringBuilder();
        boolean inWord = false;
        char quote = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (quote == 0 && Character.isWhitespace(c)) {
                if (inWord) {
                    split.add(word.toString());
                }
                word.setLength(0);
                inWord = false;
                continue;
            }
            inWord = true;
            if (quote == 0 ? c == '\'' || c == '"' : c == quote) {
                quote = quote == 0 ? c : 0;
            } else if (c == '\\' && i + 1 < text.length() && escapes(quote, text.charAt(i + 1))) {
                word.append(text.charAt(++i));
            } else {
                word.append(c);
            }
        }
        if (quote != 0) {
            throw refusal("a quote is not closed");
        }
        if (inWord) {
            split.add(word.toString());
        }
        return split;
    }

    private static boolean escapes(char quote, char next) {
        return quote == 0 || (quote == '"' && (next == '"' || next == '\\'));
    }
}
