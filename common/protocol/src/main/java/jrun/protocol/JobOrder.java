package jrun.protocol;

import java.time.Duration;
import java.util.List;
import jrun.os.Signal;
import jrun.protocol.spec.Bundle;

/** From the launcher to the daemons of one job. */
@SuppressWarnings("ArrayRecordComponent") // Payloads are never changed or compared.
public sealed interface JobOrder extends Message {
    /** The job's number in its cluster. */
    int job();

    /** Pass a signal to every rank. */
    record Forward(int job, Signal signal) implements JobOrder {}

    /** End the ranks: TERM now and KILL after the grace, or KILL at once. */
    record Stop(int job, boolean atOnce) implements JobOrder {
        /** How long KILL may take before a rank counts as stuck in the kernel. */
        public static final Duration KILL_DEADLINE = Duration.ofSeconds(10);
    }

    /** Every rank has ended: drain the output, sweep up, and report {@link JobReport.Done}. */
    record Finish(int job) implements JobOrder {}

    /** Output of this cost has been written. */
    record OutputCredit(int job, int cost) implements JobOrder {}

    /** The answer to {@link JobReport.TurnWanted}. */
    record OutputTurn(int job) implements JobOrder {}

    /** The next piece of stdin; empty at its end. */
    record Input(int job, byte[] data) implements JobOrder {}

    /**
     * The first ranks take no more part in Java's MPI, and the second in fences or messages.
     *
     * @param why a fence fails for the first of the second
     */
    record Departed(int job, List<Integer> finalized, List<Integer> ranks, String why) implements JobOrder {}

    /** The job goes on without these ranks, as {@link Launch#ulfm} allows. No rank is named twice. */
    record Dead(int job, List<Integer> ranks) implements JobOrder {}

    /** The answer to {@link JobReport.Asked}. */
    record Answer(int job, int number, Reply reply) implements JobOrder {}

    /** These ranks have left another job, which has been described to this one or is its parent. */
    record OtherDeparted(int job, int other, List<Integer> ranks) implements JobOrder {}

    /** These ranks of such a job have died, and this one is to go on as {@link Launch#ulfm} allows. */
    record OtherDead(int job, int other, List<Integer> ranks) implements JobOrder {}

    /** Nothing is left of such a job. */
    record OtherEnded(int job, int other, int status) implements JobOrder {}

    /** Report the state of every rank. */
    record QueryStatus(int job, int query, boolean withStacks) implements JobOrder {}

    /** Find out which of these addresses leads to rank 0's node. */
    record FindCoordinator(int job, String contact) implements JobOrder {}

    /** All nodes have reached it, one of them at this address. The ranks may start. */
    record CoordinatorFound(int job, String address) implements JobOrder {}

    /** The answer to the first {@link JobReport.OutlineWanted}, for all. */
    record Outline(int job, JobOutline outline) implements JobOrder {}

    /** An answer to {@link JobReport.FileWanted}. */
    record BundleListing(int job, Bundle bundle) implements JobOrder {}

    /** The other answer: one piece after another, from number 0 on. An empty one is the last. */
    record FilePiece(int job, int number, byte[] data) implements JobOrder {
        public static final int BYTES = 256 << 10;

        /** How many may be ahead of {@link JobReport.PiecesTaken}, which a daemon sends at every half of that. */
        public static final int WINDOW = 16;
    }
}
