package jrun.oob;

import java.time.Duration;

/**
 * The times that follow from {@code --heartbeat-timeout}. They are counted in ticks and not by the clock, so that a
 * process that was itself stopped or starved takes no peer for lost.
 */
public record LinkTiming(Duration timeout) {
    /** A peer sends something on every tick, and is silent once it has missed this many. */
    public static final int SILENT_TICKS = 3;

    /** How many ticks apart the two ends of a link may find that it is lost. */
    public static final int SKEW_TICKS = 8;

    private static final long MIN_TICK_MILLIS = 250;
    private static final long MAX_TICK_MILLIS = 1000;
    private static final int TICKS_PER_TIMEOUT = 12;

    public Duration tick() {
        long millis = timeout.toMillis() / TICKS_PER_TIMEOUT;
        return Duration.ofMillis(Math.max(MIN_TICK_MILLIS, Math.min(MAX_TICK_MILLIS, millis)));
    }

    public Duration ticks(long count) {
        return tick().multipliedBy(count);
    }

    public long ticksIn(Duration time) {
        return time.toMillis() / tick().toMillis();
    }

    /** Such as {@code 30s (--heartbeat-timeout)}. */
    public String describe() {
        long millis = timeout.toMillis();
        return (millis % 1000 == 0 ? millis / 1000 + "s" : millis + "ms") + " (--heartbeat-timeout)";
    }
}
