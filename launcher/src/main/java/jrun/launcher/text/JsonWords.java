package jrun.launcher.text;

import java.util.Locale;

/** The values that scripts compare. Renaming a constant that is written this way breaks them. */
public final class JsonWords {
    private JsonWords() {}

    /** Such as {@code timed_out}. */
    public static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
