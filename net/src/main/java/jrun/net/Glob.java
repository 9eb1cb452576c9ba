package jrun.net;

/** A shell pattern for interface names: {@code *}, {@code ?}, {@code [0-3]} and {@code [!0]}. */
final class Glob {
    private final String pattern;

    private Glob(String pattern) {
        this.pattern = pattern;
    }

    static Glob of(String pattern) {
        if (pattern.isEmpty()) {
            throw new IllegalArgumentException("an interface name is empty");
        }
        for (int i = 0; i < pattern.length(); i++) {
            char c = pattern.charAt(i);
            if (c == ',' || Character.isWhitespace(c)) {
                throw new IllegalArgumentException("'" + pattern + "' is not an interface name: it holds '" + c + "'");
            }
            if (c == '[' && pattern.indexOf(']', i) < i + 2) {
                throw new IllegalArgumentException(
                        "'" + pattern + "' is not an interface pattern: a [ must start a set such as [0-3]");
            }
        }
        return new Glob(pattern);
    }

    boolean matches(String name) {
        // matched[n]: the pattern so far matches the name's first n characters.
        boolean[] matched = new boolean[name.length() + 1];
        matched[0] = true;
        int at = 0;
        while (at < pattern.length()) {
            int end = pattern.charAt(at) == '[' ? pattern.indexOf(']', at) + 1 : at + 1;
            String token = pattern.substring(at, end);
            boolean star = token.equals("*");
            boolean[] next = new boolean[matched.length];
            next[0] = star && matched[0];
            for (int n = 1; n < next.length; n++) {
                next[n] = star ? matched[n] || next[n - 1] : matched[n - 1] && accepts(token, name.charAt(n - 1));
            }
            matched = next;
            at = end;
        }
        return matched[name.length()];
    }

    private static boolean accepts(String token, char c) {
        if (token.length() == 1) {
            return token.charAt(0) == '?' || token.charAt(0) == c;
        }
        boolean negated = token.charAt(1) == '!' || token.charAt(1) == '^';
        String set = token.substring(negated ? 2 : 1, token.length() - 1);
        int at = 0;
        while (at < set.length()) {
            int last = at + 2 < set.length() && set.charAt(at + 1) == '-' ? at + 2 : at;
            if (set.charAt(at) <= c && c <= set.charAt(last)) {
                return !negated;
            }
            at = last + 1;
        }
        return negated;
    }
}
