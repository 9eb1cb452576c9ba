package jrun.daemon.message;

/**
 * What a rank is doing.
 *
 * @param pid 0 until it has started
 */
public record RankStatus(int rank, State state, long pid) {
    /** In the order of a rank's life. */
    public enum State {
        STARTING,
        RUNNING,
        IN_FENCE,
        FINALIZED,
        EXITED
    }
}
