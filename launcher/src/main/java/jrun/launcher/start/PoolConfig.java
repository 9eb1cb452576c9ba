package jrun.launcher.start;

import java.time.Duration;
import java.util.List;
import jrun.launcher.allocation.Host;

/**
 * The shape of a pool.
 *
 * @param examining for {@code --doctor}: every host is tried whatever becomes of the others, and every daemon listens
 */
public record PoolConfig(List<Host> hosts, int radix, Duration callbackTimeout, boolean examining) {}
