package jrun.oob;

import java.time.Duration;

/**
 * The heartbeat rules of one link. Time is counted in the network thread's own ticks, so a process that was itself
 * stopped or starved reports no peer as silent.
 */
final class Heartbeat {
    private static final long MIN_TICK_MILLIS = 250;
    private static final long MAX_TICK_MILLIS = 1000;
    private static final int BEATS_PER_TIMEOUT = 6;
    private static final int MIN_SILENT_TICKS = 3;

    private final long silenceLimit;
    private final long beatEvery;
    private long silentTicks;
    private long idleTicks;
    private boolean selfPaused;
    private boolean peerPaused;

    enum Verdict {
        NOTHING,
        SEND_HEARTBEAT,
        PEER_SILENT
    }

    Heartbeat(Duration timeout) {
        this.silenceLimit = Math.max(MIN_SILENT_TICKS, timeout.dividedBy(tick(timeout)));
        this.beatEvery = Math.max(1, silenceLimit / BEATS_PER_TIMEOUT);
    }

    /** How often {@link #onTick} is to be called. */
    static Duration tick(Duration timeout) {
        long millis = timeout.toMillis() / (2 * BEATS_PER_TIMEOUT);
        return Duration.ofMillis(Math.max(MIN_TICK_MILLIS, Math.min(MAX_TICK_MILLIS, millis)));
    }

    void onHeard() {
        silentTicks = 0;
    }

    void onSent() {
        idleTicks = 0;
    }

    void setSelfPaused(boolean paused) {
        selfPaused = paused;
    }

    void setPeerPaused(boolean paused) {
        peerPaused = paused;
    }

    /** Counts a tick. While this side is not {@code reading}, the silence is its own doing. */
    Verdict onTick(boolean reading) {
        silentTicks = reading && !selfPaused && !peerPaused ? silentTicks + 1 : 0;
        if (silentTicks > silenceLimit) {
            return Verdict.PEER_SILENT;
        }
        // TCP keepalive watches a paused peer, but only while nothing is in flight. Its RESUME may be waiting unread.
        boolean beating = !peerPaused || !reading;
        idleTicks++;
        return beating && idleTicks >= beatEvery ? Verdict.SEND_HEARTBEAT : Verdict.NOTHING;
    }
}
