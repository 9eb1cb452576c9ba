package jrun.protocol;

import java.util.List;
import jrun.protocol.spec.Stream;

/** From a daemon to the launcher, about one job. */
@SuppressWarnings("ArrayRecordComponent") // Payloads are never changed or compared.
public sealed interface JobReport extends Message {
    int job();

    /** Something that the user should know, which does not end the job. */
    record Notice(int job, String text) implements JobReport {}

    /** Something that ends the job and is no single rank's doing. */
    record Fault(int job, int status, String text) implements JobReport {}

    /** The node cannot start some of its ranks, for a reason that is not their command's. */
    record CannotStart(int job, String why) implements JobReport {}

    record Aborted(int job, int rank, int status, String reason) implements JobReport {}

    /** Ranks that have started; that have left the wire-up, after their last message; and that have ended. */
    record Changes(int job, List<RankStart> starts, List<Integer> departed, List<RankExit> exits)
            implements JobReport {}

    /** Whole lines, or a partial one that has waited long enough. */
    record Output(int job, int rank, Stream stream, byte[] data) implements JobReport {}

    /** The next output costs more than the whole window, so it needs a turn of its own. */
    record TurnWanted(int job) implements JobReport {}

    /** The node's readers of stdin are ready for more or, if not {@code open}, never will be. */
    record InputWanted(int job, boolean open) implements JobReport {}

    /** A rank has been waiting in this fence for the time of the stall notice. */
    record Stalled(int job, ProcessSet members, int round) implements JobReport {}

    /** A Java rank has waited in MPI for long enough to look for a deadlock or, if {@code stalled}, for the notice. */
    record MpiWaited(int job, boolean stalled) implements JobReport {}

    /** A rank is the node's first in this fence. */
    record GroupWanted(int job, FenceId fence) implements JobReport {}

    /** The number pairs the request with its {@link JobOrder.Answer}. */
    record Asked(int job, int rank, int number, Request request) implements JobReport {
        /** In place of a rank, for a request that is to outlive the rank that has made it. */
        public static final int NODE = -1;
    }

    /** A rank that is about to be reported as failed had finalized its MPI, and so holds up no other job. */
    record FailedAfterMpi(int job) implements JobReport {}

    /** A rank finalized its MPI library the time of the stall notice ago. All may well be in order. */
    record FinalizeStalled(int job) implements JobReport {}

    /** This rank is the node's first to use this library for its n-th MPI program. A script may run several. */
    record MpiBegun(int job, int rank, int nth, MpiLibrary library) implements JobReport {}

    /** A Java rank has called {@code MPI.Finalize}, and may or may not stay in the job. */
    record Finalized(int job, int rank) implements JobReport {}

    /** Only with {@link Launch#ulfm}: the rank's MPI program is gone unfinalized. Its departure and exit follow. */
    record Died(int job, int rank) implements JobReport {}

    /** Slurm has sent TERM to the step. The daemon will now kill its ranks only if told to do so at once. */
    record TerminatedBySlurm(int job) implements JobReport {}

    /**
     * The answer to {@link JobOrder.QueryStatus}.
     *
     * @param printing whether a rank is in the middle of a line, of which the launcher has yet to hear
     */
    record Status(int job, int query, NodeView view, boolean printing) implements JobReport {}

    /** For a framework: rank 0's node has a port for the coordinator, and answers there for the time being. */
    record CoordinatorListening(int job, String contact) implements JobReport {}

    /** The answer to {@link JobOrder.FindCoordinator}: the address that led there. */
    record CoordinatorReached(int job, String address) implements JobReport {}

    /** Only if the job is {@link Launch#measured}, just before the rank's exit. */
    record Used(int job, int rank, Usage usage) implements JobReport {}

    /** Something on the node needs to know where all ranks are. */
    record OutlineWanted(int job) implements JobReport {}

    /** A rank of the node has begun to wire up, and so needs to hear of those that leave. */
    record DeparturesWanted(int job) implements JobReport {}

    /** Asks for one file of one of the job's bundles or, with {@link #LISTING}, what is in that bundle. */
    record FileWanted(int job, int bundle, int file) implements JobReport {
        public static final int LISTING = -1;
    }

    /** So many pieces of the file are out of the node's memory. */
    record PiecesTaken(int job, int count) implements JobReport {}

    /** The node wants no more files. */
    record FilesReady(int job) implements JobReport {}

    /** The last report. If it is {@code clean}, nothing of the job is left on the node. */
    record Done(int job, boolean clean) implements JobReport {}
}
