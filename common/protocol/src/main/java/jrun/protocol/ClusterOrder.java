package jrun.protocol;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import jrun.protocol.spec.HostSpec;

/** From the launcher, to a daemon itself and not to one of its jobs. */
public sealed interface ClusterOrder extends Message
        permits Launch,
                ClusterOrder.Share,
                ClusterOrder.LogIn,
                ClusterOrder.EndLogin,
                ClusterOrder.JoinParent,
                ClusterOrder.Probe,
                ClusterOrder.Shutdown {
    /** Your own part of the job whose {@link Launch} follows. */
    record Share(int job, HostSpec host) implements ClusterOrder {}

    /** Start the daemons of your children, and pass on what they say as {@link Progress.Kind#CHILD}. */
    record LogIn(LoginSettings settings, List<Login> logins) implements ClusterOrder {}

    /** One host of a {@link LogIn}. */
    record Login(Bootstrap.Member member, Optional<String> user, Optional<Integer> port) {}

    /**
     * How the launcher would log in itself.
     *
     * @param agent ssh or what stands in its place, with the user's arguments; none if all hosts are this machine
     * @param environment those of the launcher's variables that concern the start of a daemon
     */
    record LoginSettings(List<String> agent, Optional<String> java, int concurrency, Map<String, String> environment) {}

    /** Close the stdin of a child's login, or kill it. */
    record EndLogin(int child, boolean kill) implements ClusterOrder {}

    /** Link to your parent in the tree. The parent answers for you if you can. */
    record JoinParent(String contact) implements ClusterOrder {}

    /** Try every address of another daemon. */
    record Probe(String contact) implements ClusterOrder {}

    /** End all jobs and exit. */
    record Shutdown() implements ClusterOrder {}
}
