package jrun.os;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A set of variables' names, in which one that ends in {@code *} is a prefix. */
public final class VariableNames {
    /** A launch asks about each of the user's variables, before any of this code is compiled. */
    private final Map<Character, List<String>> byInitial = new HashMap<>();

    /** @param patterns separated by blanks */
    public VariableNames(String patterns) {
        for (String pattern : patterns.split(" ", -1)) {
            byInitial
                    .computeIfAbsent(pattern.charAt(0), first -> new ArrayList<>())
                    .add(pattern);
        }
    }

    public boolean has(String name) {
        if (name.isEmpty()) {
            return false;
        }
        for (String pattern : byInitial.getOrDefault(name.charAt(0), List.of())) {
            int last = pattern.length() - 1;
            if (pattern.charAt(last) == '*' ? name.regionMatches(0, pattern, 0, last) : name.equals(pattern)) {
                return true;
            }
        }
        return false;
    }
}
