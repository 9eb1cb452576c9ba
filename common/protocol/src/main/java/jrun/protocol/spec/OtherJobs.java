package jrun.protocol.spec;

import java.util.BitSet;
import java.util.List;
import jrun.os.hardware.Ranges;

/**
 * What the other jobs of a pool hold on one host when a job starts there.
 *
 * @param cpus for each of those ranks that is bound, its hardware threads as {@link Ranges}
 * @param gpus the ids of the GPUs that they were given
 */
public record OtherJobs(int ranks, List<String> cpus, List<String> gpus) {
    public static final OtherJobs NONE = new OtherJobs(0, List.of(), List.of());

    /** How many of their ranks are bound to any of these threads. */
    public int on(BitSet threads) {
        return (int)
                cpus.stream().map(Ranges::parse).filter(threads::intersects).count();
    }
}
