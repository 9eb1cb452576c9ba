package jrun.launcher.text;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import jrun.net.Addresses;

/** Small pieces of reading users' text, and of quoting it back to them. */
public final class Text {
    private static final int MAX_QUOTED = 200;

    private Text() {}

    /** For a message: in quotes, of bounded length, and with nothing in it that a terminal would act on. */
    public static String quote(String text) {
        StringBuilder quoted = new StringBuilder("'");
        for (int i = 0; i < Math.min(text.length(), MAX_QUOTED); i++) {
            char c = text.charAt(i);
            if (Character.isISOControl(c)) {
                quoted.append("\\x").append(HexFormat.of().toHexDigits((byte) c));
            } else {
                quoted.append(c);
            }
        }
        return quoted.append(text.length() > MAX_QUOTED ? "...'" : "'").toString();
    }

    /** {@code 1 rank}, {@code 2 ranks}. */
    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    /** Reads ASCII digits alone; -1 for anything else, or for more than an int holds. */
    public static int number(String text) {
        return Addresses.parseDecimal(text, Integer.MAX_VALUE);
    }

    public static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    /** Splits at white space. */
    public static List<String> words(String text) {
        List<String> words = new ArrayList<>();
        int from = 0;
        for (int i = 0; i <= text.length(); i++) {
            if (i == text.length() || Character.isWhitespace(text.charAt(i))) {
                if (from < i) {
                    words.add(text.substring(from, i));
                }
                from = i + 1;
            }
        }
        return words;
    }

    /** The end of a message about a word that is none of the choices: the likely one, or else all. */
    public static String suggestion(String typed, List<String> choices) {
        return nearest(typed, choices)
                .map(choice -> "did you mean " + choice + "?")
                .orElse("expected one of " + String.join(", ", choices));
    }

    /** The choice that this word is probably a mistyping, or the beginning, of. */
    public static Optional<String> nearest(String typed, Collection<String> choices) {
        String word = typed.toLowerCase(Locale.ROOT);
        int least = Math.min(3, Math.max(1, word.length() / 3)) + 1;
        Optional<String> nearest = Optional.empty();
        for (String choice : choices) {
            String lower = choice.toLowerCase(Locale.ROOT);
            int distance = word.length() >= 4 && lower.startsWith(word) ? 1 : distance(word, lower);
            if (distance < least && distance < word.length()) {
                least = distance;
                nearest = Optional.of(choice);
            }
        }
        return nearest;
    }

    /** How many insertions, deletions, replacements and swaps of neighbours turn one into the other. */
    private static int distance(String a, String b) {
        if (a.length() > 2 * b.length() + 2) {
            return a.length();
        }
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int replace = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(replace, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[a.length()][b.length()];
    }
}
