package jrun.os;

/** A set of variables' names, in which one that ends in {@code *} is a prefix. */
public final class VariableNames {
    private final String[] patterns;

    /** @param patterns separated by blanks */
    public VariableNames(String patterns) {
        this.patterns = patterns.split(" ", -1);
    }

    public boolean has(String name) {
        for (String pattern : patterns) {
            int last = pattern.length() - 1;
            if (pattern.charAt(last) == '*' ? name.regionMatches(0, pattern, 0, last) : name.equals(pattern)) {
                return true;
            }
        }
        return false;
    }
}
