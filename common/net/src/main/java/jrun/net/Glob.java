package jrun.net;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** A shell pattern for interface names: {@code *}, {@code ?}, {@code [0-3]} and {@code [!0]}. */
final class Glob {
    private static final Pattern SEPARATOR = Pattern.compile("[,\\p{javaWhitespace}]");
    private static final Pattern TOKEN = Pattern.compile("\\*+|\\[[^]]*]?|.");

    private final Pattern regex;

    Glob(String pattern) {
        if (pattern.isEmpty()) {
            throw new IllegalArgumentException("an interface name is empty");
        }
        Matcher separator = SEPARATOR.matcher(pattern);
        if (separator.find()) {
            throw new IllegalArgumentException(
                    "'" + pattern + "' is not an interface name: it holds '" + separator.group() + "'");
        }
        try {
            regex = Pattern.compile(
                    TOKEN.matcher(pattern).replaceAll(token -> Matcher.quoteReplacement(toRegex(token.group()))));
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException(
                    "'" + pattern + "' is not an interface pattern: a [ must start a set such as [0-3]", e);
        }
    }

    boolean matches(String name) {
        return regex.matcher(name).matches();
    }

    private static String toRegex(String token) {
        return switch (token.charAt(0)) {
            case '*' -> ".*";
            case '?' -> ".";
            // Within a set, only a negation and a range keep their meaning.
            case '[' -> token.replaceAll("(?!^)[\\\\\\[&]", "\\\\$0").replaceFirst("^\\[!", "[^");
            default -> Pattern.quote(token);
        };
    }
}
