package jrun.launcher.simulation;

import java.time.Duration;
import java.util.Random;

/** What can befall a remote host without any job's noticing. */
enum Glitch {
    RESET,
    /** Faster than a connection can be made, for a while. */
    MANY_RESETS,
    OUTAGE,
    /** The peer never hears of the resets, and is called again while it still has the old connection. */
    RESET_IN_AN_OUTAGE,
    /** For good, between a daemon and the daemon above it. */
    PATH_TO_PARENT_LOST,
    SSH_KILLED;

    /** How much shorter than the heartbeat time-out an outage has to be. */
    private static final Duration MARGIN = Duration.ofSeconds(4);

    private static final int RESETS = 20;

    void strike(Simulation run, Node node, Random random) {
        Station station = node.station();
        switch (this) {
            case RESET -> station.resetConnections();
            case MANY_RESETS -> {
                for (int i = 0; i < RESETS; i++) {
                    run.after(Duration.ofMillis(random.nextInt(2000)), station::resetConnections);
                }
            }
            case OUTAGE, RESET_IN_AN_OUTAGE -> {
                Duration longest = run.world().settings().heartbeatTimeout().minus(MARGIN);
                Duration length = random.nextBoolean() ? longest : Duration.ofNanos(random.nextLong(longest.toNanos()));
                station.cutOff();
                run.after(length, station::reconnect);
                if (this == RESET_IN_AN_OUTAGE) {
                    run.after(length.dividedBy(1 + random.nextInt(10)), station::abortConnections);
                }
            }
            case PATH_TO_PARENT_LOST -> {
                int parent = (station.name() - 1) / run.world().scenario().radix();
                if (parent > 0) {
                    station.partFrom(run.cluster().node(parent).station());
                }
            }
            case SSH_KILLED -> node.killSsh();
        }
    }
}
