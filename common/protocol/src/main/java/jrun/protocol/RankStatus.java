package jrun.protocol;

import java.util.Optional;

/**
 * What a rank is doing, and what it and its children use.
 *
 * @param pid 0 until it has started
 */
public record RankStatus(
        int rank, State state, long pid, long cpuMillis, long residentBytes, Optional<MpiWait> waiting) {
    public boolean isAlive() {
        return state != State.STARTING && state != State.EXITED;
    }

    /** In the order of a rank's life. */
    public enum State {
        STARTING,
        RUNNING,
        IN_FENCE,
        FINALIZED,
        EXITED
    }
}
