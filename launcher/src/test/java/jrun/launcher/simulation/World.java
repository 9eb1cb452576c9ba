package jrun.launcher.simulation;

import java.time.Duration;
import java.util.Map;
import jrun.launcher.options.Settings;

/**
 * What all parts of one simulation share.
 *
 * @param latency the longest that anything takes from one host to another
 * @param stations by their names in the pool
 */
record World(
        Scheduler scheduler,
        Scenario scenario,
        Settings settings,
        Duration latency,
        Map<Integer, Station> stations,
        Ledger ledger,
        Timeline timeline) {}
