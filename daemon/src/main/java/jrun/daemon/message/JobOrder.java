package jrun.daemon.message;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import jrun.daemon.files.Bundle;
import jrun.daemon.os.Signal;
import jrun.daemon.spec.JobSpec;
import jrun.rml.Credit;
import jrun.rml.Names;

/** From the launcher to the daemons of one job. */
@SuppressWarnings("ArrayRecordComponent") // Payloads are handed over, never shared or compared.
public sealed interface JobOrder extends Message {
    /** The job's number in its pool. */
    int job();

    /**
     * Start your ranks.
     *
     * @param uniqueId tells this job's processes and files from those of any other job anywhere
     * @param daemons the daemon of each of the spec's hosts
     */
    record Launch(
            int job, String uniqueId, JobSpec spec, List<Integer> daemons, Duration killGrace, Duration stallNotice)
            implements JobOrder {
        /** Stands in {@code daemons} for a host that got no ranks. */
        public static final int UNUSED = -1;

        /** The daemons that take part. */
        public Names members() {
            List<Integer> members = new ArrayList<>(daemons);
            members.removeIf(daemon -> daemon == UNUSED);
            return Names.of(members);
        }

        /** How much output a daemon may have under way, and the size of a piece of a file. */
        public int window() {
            return Credit.windowFor(daemons.size());
        }
    }

    /** Pass a signal to every rank. */
    record Forward(int job, Signal signal) implements JobOrder {}

    /** End the ranks: TERM now and KILL after the grace, or KILL at once. */
    record Stop(int job, boolean atOnce) implements JobOrder {}

    /** Every rank has ended: drain the output, sweep up, and report {@link JobReport.Done}. */
    record Finish(int job) implements JobOrder {}

    /** Output of this cost has been written. */
    record OutputCredit(int job, int cost) implements JobOrder {}

    /** The answer to {@link JobReport.TurnWanted}. */
    record OutputTurn(int job) implements JobOrder {}

    /** The next piece of stdin; empty at its end. */
    record Input(int job, byte[] data) implements JobOrder {}

    /** Every rank has entered the fence, and these are the entries that they brought. */
    record Release(int job, byte[] entries) implements JobOrder {}

    /** The first ranks take no more part in Java's MPI, and the second in fences or messages. */
    record Departed(int job, List<Integer> finalized, List<Integer> ranks) implements JobOrder {}

    /** Report the state of every rank. */
    record TakeCensus(int job, int census, boolean withStacks) implements JobOrder {}

    /** The answer to {@link JobReport.BundleWanted}. */
    record BundleListing(int job, Bundle bundle) implements JobOrder {}

    /** The answer to {@link JobReport.BytesWanted}. */
    record BundleBytes(int job, byte[] data) implements JobOrder {}
}
