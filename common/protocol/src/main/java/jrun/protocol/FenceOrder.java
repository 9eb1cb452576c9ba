package jrun.protocol;

import java.util.List;
import jrun.rml.Rml;

/** From the launcher to the daemons that have members of a fence's set, which may span jobs. */
@SuppressWarnings("ArrayRecordComponent") // Payloads are never changed or compared.
public sealed interface FenceOrder extends Message {
    String OVER_LIMIT = "the ranks have put more than " + (Rml.MAX_GATHERED_BYTES >> 20)
            + " MiB of keys and values, which is the limit for a job; send bulk data as messages or through files";

    /**
     * The answer to {@link JobReport.GroupWanted}. It holds for one fence. A whole job's plain fences need none:
     * their group is the job's own number.
     *
     * @param group the number of the set's gathers
     * @param daemons as {@link jrun.rml.Names#bounds}
     * @param localSize how many of the members are on the receiver's node
     */
    record Opened(FenceId fence, int group, List<Integer> daemons, int localSize) implements FenceOrder {}

    /** Every member has entered the fence, and these are the entries that they brought. */
    record Release(int group, byte[] entries) implements FenceOrder {}

    /** The fence cannot complete. */
    record Broken(FenceId fence, String reason) implements FenceOrder {}
}
