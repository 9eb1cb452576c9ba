package jrun.api;

import java.util.BitSet;
import java.util.OptionalInt;

/** Who is left of one job, this rank's own or another. The session's monitor guards it. */
final class Roster {
    private final int job;
    private final int size;
    private final BitSet departed = new BitSet();
    private final BitSet dead = new BitSet();
    private OptionalInt status = OptionalInt.empty();

    Roster(int job, int size) {
        this.job = job;
        this.size = size;
    }

    int job() {
        return job;
    }

    int size() {
        return size;
    }

    BitSet departed() {
        return departed;
    }

    /** Of another job: those of the departed whose death this one is to outlive. */
    BitSet dead() {
        return dead;
    }

    /** Present once nothing of the job is left. */
    OptionalInt status() {
        return status;
    }

    void onEnded(int exitStatus) {
        status = OptionalInt.of(exitStatus);
        departed.set(0, size);
    }
}
