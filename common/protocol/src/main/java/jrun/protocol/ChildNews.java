package jrun.protocol;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The text of a {@link Progress.Kind#CHILD}: what has become of a login that some daemon below has made. */
public record ChildNews(int daemon, Kind kind, String text) {
    private static final Pattern FORM = Pattern.compile("(\\d{1,9}) (BEGUN|LINE|ENDED) (.*)", Pattern.DOTALL);

    /** A line is as the login carried it, and an end has the status. */
    public enum Kind {
        BEGUN,
        LINE,
        ENDED
    }

    /** Empty if another writer has cut into it. */
    public static Optional<ChildNews> parse(String text) {
        Matcher parts = FORM.matcher(text);
        return parts.matches()
                ? Optional.of(
                        new ChildNews(Integer.parseInt(parts.group(1)), Kind.valueOf(parts.group(2)), parts.group(3)))
                : Optional.empty();
    }

    public String toText() {
        return daemon + " " + kind + " " + text;
    }
}
