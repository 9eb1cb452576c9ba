package jrun.launcher.cluster;

import java.time.Duration;
import java.util.List;
import jrun.start.Host;

/**
 * The shape of a cluster.
 *
 * @param examining for {@code --doctor}: every host is tried whatever becomes of the others, and every daemon listens
 */
public record ClusterConfig(
        List<Host> hosts, int radix, Duration callbackTimeout, Duration heartbeatTimeout, boolean examining) {}
