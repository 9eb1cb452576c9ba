package jrun.daemon.message;

/** From the launcher, about the daemons themselves. */
public sealed interface PoolOrder extends Message {
    /** Link to your parent in the tree. The parent answers for you if you can. */
    record JoinParent(String contact) implements PoolOrder {}

    /** Try every address of another daemon. */
    record Probe(String contact) implements PoolOrder {}

    /** End all jobs and exit. */
    record Shutdown() implements PoolOrder {}
}
