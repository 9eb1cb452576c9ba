package jrun.launcher.cluster;

import java.time.Duration;
import java.util.List;
import jrun.start.Host;

/**
 * The shape of a cluster.
 *
 * @param reserve hosts that get a daemon only when a job asks for them
 * @param examining for {@code --doctor}: every host is tried whatever becomes of the others, and every daemon listens
 */
public record ClusterConfig(
        List<Host> hosts,
        List<Host> reserve,
        int radix,
        Duration callbackTimeout,
        Duration heartbeatTimeout,
        boolean examining) {}
