package jrun.protocol;

/** From the launcher, to a daemon itself and not to one of its jobs. */
public sealed interface ClusterOrder extends Message
        permits Launch, ClusterOrder.JoinParent, ClusterOrder.Probe, ClusterOrder.Shutdown {
    /** Link to your parent in the tree. The parent answers for you if you can. */
    record JoinParent(String contact) implements ClusterOrder {}

    /** Try every address of another daemon. */
    record Probe(String contact) implements ClusterOrder {}

    /** End all jobs and exit. */
    record Shutdown() implements ClusterOrder {}
}
