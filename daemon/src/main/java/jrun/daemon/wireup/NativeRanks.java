package jrun.daemon.wireup;

import java.time.Duration;
import java.util.BitSet;
import java.util.function.Consumer;
import jrun.daemon.message.JobChannel;
import jrun.daemon.message.JobReport;
import jrun.daemon.message.MpiLibrary;
import jrun.daemon.message.PeerMessage;
import jrun.daemon.message.RankExit;
import jrun.daemon.message.RankStatus;
import jrun.rml.EventLoop.Timer;
import org.jspecify.annotations.Nullable;

/**
 * How far a node's ranks have got with a native MPI library. To finalize is not to depart: a rank may be a script that
 * runs one MPI program after another.
 */
public final class NativeRanks {
    /** The status of a job whose ranks misuse MPI, or ask for what jrun does not do. */
    public static final int FAILED = 1;

    public static final String SPAWNING = "new processes (MPI_Comm_spawn)";
    public static final String NAME_PUBLISHING = "name publishing (MPI_Publish_name, MPI_Lookup_name)";

    /** Long enough for the launcher to have heard of a failure that lies behind a symptom, and acted on it. */
    private static final Duration PRECEDENCE = Duration.ofMillis(1500);

    /** The start that the news of a rank's death gets over that of an abort which it may have caused. */
    private static final Duration HEAD_START = Duration.ofSeconds(1);

    private final JobChannel channel;
    private final WireUp wireUp;
    private final MpiPrograms programs;
    private final BitSet finalized = new BitSet();
    private final BitSet waiting = new BitSet();
    private final BitSet aborting = new BitSet();
    private volatile @Nullable Consumer<PeerMessage> fetches;
    private Timer finalizeStall = Timer.NONE;
    private Timer fenceStall = Timer.NONE;
    private Timer symptom = Timer.NONE;
    private boolean hasSymptom;
    private boolean stopping;

    NativeRanks(JobChannel channel, WireUp wireUp, MpiPrograms programs) {
        this.channel = channel;
        this.wireUp = wireUp;
        this.programs = programs;
    }

    public void onInitialized(int rank, MpiLibrary library) {
        programs.onInitialized(rank, library);
        finalized.clear(rank);
        if (finalized.isEmpty()) {
            finalizeStall.cancel();
        }
    }

    public void onFinalized(int rank) {
        if (finalized.isEmpty()) {
            watchFinalize();
        }
        programs.onFinalized(rank);
        finalized.set(rank);
    }

    /** Whether the rank has initialised, and not finalized since. */
    public boolean isInitialized(int rank) {
        return programs.isRunning(rank);
    }

    public boolean hasFinalized(int rank) {
        return finalized.get(rank);
    }

    /** The rank has departed, if it had not finalized. To say so at once puts it ahead of those that trip over it. */
    public void onDisconnected(int rank) {
        setWaiting(rank, false);
        if (programs.isRunning(rank) && !aborting.get(rank)) {
            wireUp.leave(rank);
        }
    }

    /** For an abort that may be no more than a library's answer to the death of a rank on another node. */
    public void abortUnlessPreceded(int rank, int status) {
        aborting.set(rank);
        channel.loop().schedule(HEAD_START, () -> {
            if (!stopping) {
                wireUp.abort(rank, status, "");
            }
        });
    }

    /** Passes a rank's exit on, but not ahead of its abort. */
    public void afterAbort(RankExit exit, Consumer<RankExit> then) {
        if (aborting.get(exit.rank()) && !stopping) {
            channel.loop().schedule(HEAD_START, () -> then.accept(exit));
        } else {
            then.accept(exit);
        }
    }

    /** For a front end that gathers a node's ranks before it enters the fence for them. Only notices depend on it. */
    public void setWaiting(int rank, boolean inFence) {
        if (inFence && waiting.isEmpty()) {
            watchFence();
        }
        waiting.set(rank, inFence);
        if (waiting.isEmpty()) {
            fenceStall.cancel();
        }
    }

    /** A place in the fence for a library that would only hang or crash if it were told that the fence had failed. */
    public WireUp.Waiter waiter(Runnable released) {
        return new WireUp.Waiter() {
            @Override
            public void onReleased() {
                released.run();
            }

            @Override
            public void onFailed(String reason) {
                onStranded(reason);
            }
        };
    }

    /** Ranks wait for one that will never come. */
    public void onStranded(String reason) {
        failForWantOfACause(FAILED, reason + "; every rank of an MPI job must call MPI_Init and MPI_Finalize");
    }

    /** Fails the job in a moment, unless whatever led to this has failed it by then. */
    public void failForWantOfACause(int status, String text) {
        if (!hasSymptom && !stopping) {
            hasSymptom = true;
            symptom = channel.loop().schedule(PRECEDENCE, () -> fail(status, text));
        }
    }

    /** Fails the job because the rank asked for {@code what}. */
    public void refuse(int rank, String what) {
        fail(FAILED, "rank " + rank + " asked for " + what + ", which jrun does not provide");
    }

    public void fail(int status, String text) {
        if (!stopping) {
            channel.report(new JobReport.Fault(channel.job(), status, text));
        }
    }

    /** From any thread, before the first rank starts. */
    public void serveFetches(Consumer<PeerMessage> server) {
        fetches = server;
    }

    void onFetch(PeerMessage message) {
        Consumer<PeerMessage> server = fetches;
        if (server != null) {
            server.accept(message);
        } else if (!stopping) {
            // This node is still preparing its ranks.
            channel.loop().schedule(Duration.ofMillis(50), () -> onFetch(message));
        }
    }

    RankStatus.State stateOf(int rank) {
        if (finalized.get(rank)) {
            return RankStatus.State.FINALIZED;
        }
        return waiting.get(rank) ? RankStatus.State.IN_FENCE : RankStatus.State.RUNNING;
    }

    void setSuspended(boolean suspended) {
        finalizeStall.cancel();
        fenceStall.cancel();
        if (!suspended && !finalized.isEmpty()) {
            watchFinalize();
        }
        if (!suspended && !waiting.isEmpty()) {
            watchFence();
        }
    }

    void onStopping() {
        stopping = true;
        finalizeStall.cancel();
        fenceStall.cancel();
        symptom.cancel();
    }

    private void watchFinalize() {
        finalizeStall = afterStallNotice(() -> channel.report(new JobReport.FinalizeStalled(channel.job())));
    }

    private void watchFence() {
        fenceStall = afterStallNotice(wireUp::reportStall);
    }

    private Timer afterStallNotice(Runnable task) {
        return stopping ? Timer.NONE : channel.loop().schedule(channel.launch().stallNotice(), task);
    }
}
