package jrun.launcher.cluster;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import jrun.protocol.ClusterOrder;
import jrun.start.Host;

/**
 * The shape of a cluster.
 *
 * @param reserve hosts that get a daemon only when a job asks for them
 * @param replacements how many more hosts may be added to the reserve later
 * @param treeLaunch present if daemons are to log in to their children
 * @param loginPatience how much longer a daemon may take, since its host may not be up yet
 * @param examining for {@code --doctor}: every host is tried whatever becomes of the others, and every daemon listens
 */
public record ClusterConfig(
        List<Host> hosts,
        List<Host> reserve,
        int replacements,
        int radix,
        Optional<ClusterOrder.LoginSettings> treeLaunch,
        Duration loginPatience,
        Duration callbackTimeout,
        Duration heartbeatTimeout,
        boolean examining) {
    Duration startDeadline() {
        return callbackTimeout.plus(loginPatience);
    }
}
