package jrun.launcher.plan;

import java.util.Map;
import jrun.launcher.plan.allocation.Allocation;
import jrun.os.hardware.NodeFacts;

/**
 * Hosts and slots to place a job on, as a value that another thread can keep.
 *
 * @param facts by the name of each host
 * @param whole whether these are all the slots, and not only some free ones
 */
public record Resources(Allocation.Pool pool, Map<String, NodeFacts> facts, boolean whole) {}
