package jrun.protocol;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * All that a new daemon is told, as one line of JSON on the stdin of ssh or srun, where no other user can see it.
 *
 * @param hosts the daemons that get this line: one under ssh, all of them under srun
 * @param directory the job's working directory, if daemons are to report on their hosts for {@code --doctor}
 */
public record Bootstrap(
        String contact,
        String secret,
        int clusterSize,
        List<MemberRun> hosts,
        Route route,
        List<String> include,
        List<String> exclude,
        String ports,
        Duration connectTimeout,
        Duration callbackTimeout,
        Duration heartbeatTimeout,
        boolean encrypt,
        List<String> trace,
        Optional<String> directory) {

    /**
     * A daemon that is being started.
     *
     * @param name its name in the cluster
     * @param listens whether other daemons will dial it
     */
    public record Member(String host, int name, boolean listens) {}

    /** How daemons reach the launcher. */
    public enum Route {
        NETWORK,
        /** All the hosts are in truth the launcher's own machine. */
        LOOPBACK,
        /** Inside the stdin and stdout of ssh. */
        TUNNEL
    }

    public Bootstrap with(String otherSecret, List<Member> members) {
        return new Bootstrap(
                contact,
                otherSecret,
                clusterSize,
                MemberRun.of(members),
                route,
                include,
                exclude,
                ports,
                connectTimeout,
                callbackTimeout,
                heartbeatTimeout,
                encrypt,
                trace,
                directory);
    }

    /** For a line that was written for one daemon. */
    public Member only() {
        return hosts.get(0).first();
    }

    /** The daemon on this node or, if there is only one, that. */
    public Optional<Member> find(String node) {
        if (hosts.size() == 1 && hosts.get(0).count() == 1) {
            return Optional.of(hosts.get(0).first());
        }
        return hosts.stream().flatMap(run -> run.find(node).stream()).findFirst();
    }

    @Override
    public String toString() {
        return "Bootstrap[" + contact + "]";
    }
}
