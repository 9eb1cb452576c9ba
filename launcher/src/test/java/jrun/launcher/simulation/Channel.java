package jrun.launcher.simulation;

import java.time.Duration;

/** One direction of a connection: whatever is sent takes a random time, and arrives in order. */
final class Channel {
    private final Scheduler scheduler;
    private final Duration longestDelay;
    private long lastArrivalNs;

    Channel(Scheduler scheduler, Duration longestDelay) {
        this.scheduler = scheduler;
        this.longestDelay = longestDelay;
    }

    void send(Runnable arrival) {
        send(scheduler.nowNs(), arrival);
    }

    /** {@code sentNs} is when it has left the sender. */
    void send(long sentNs, Runnable arrival) {
        lastArrivalNs =
                Math.max(lastArrivalNs, sentNs + scheduler.upTo(longestDelay).toNanos());
        scheduler.at(lastArrivalNs, arrival);
    }
}
