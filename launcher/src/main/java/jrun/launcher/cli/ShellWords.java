package jrun.launcher.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Splits at blanks, with a shell's quotes and backslashes but none of its expansions. */
public final class ShellWords {
    public static final String UNCLOSED = "a quote is not closed";

    private ShellWords() {}

    /** Empty if a quote is not closed. With {@code comments}, a bare {@code #} that begins a word ends the text. */
    public static Optional<List<String>> split(String text, boolean comments) {
        List<String> split = new ArrayList<>();
        StringBuilder word = new StringBuilder();
        boolean inWord = false;
        char quote = 0;
        for (int i = 0; i < text.length() && !(comments && !inWord && text.charAt(i) == '#'); i++) {
            char c = text.charAt(i);
            if (quote == 0 && (Character.isWhitespace(c) || Character.isSpaceChar(c))) {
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
        if (inWord) {
            split.add(word.toString());
        }
        return quote == 0 ? Optional.of(split) : Optional.empty();
    }

    private static boolean escapes(char quote, char next) {
        return quote == 0 || (quote == '"' && "\"\\$`".indexOf(next) >= 0);
    }
}
