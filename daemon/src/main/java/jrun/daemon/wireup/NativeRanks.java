package jrun.daemon.wireup;

import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import jrun.protocol.JobChannel;
import jrun.protocol.JobReport;
import jrun.protocol.MpiLibrary;
import jrun.protocol.PeerMessage;
import jrun.protocol.RankStatus;
import jrun.rml.EventLoop.Timer;
import org.jspecify.annotations.Nullable;

/**
 * How far a node's ranks have got with a native MPI library. To finalize is not to depart: a rank may be a script that
 * runs one MPI program after another.
 */
public final class NativeRanks {
    private final JobChannel channel;
    private final WireUp wireUp;
    private final MpiPrograms programs;
    private final BitSet finalized = new BitSet();
    private final BitSet waiting = new BitSet();
    private volatile @Nullable Server pmix;
    private Timer finalizeStall = Timer.NONE;
    private Timer fenceStall = Timer.NONE;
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
        if (programs.isRunning(rank) && !wireUp.failures().isAborting(rank)) {
            wireUp.leave(rank);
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

    /** From any thread, before the first rank starts. */
    public void setServer(Server server) {
        pmix = server;
    }

    void toServer(Consumer<Server> message) {
        Server server = pmix;
        if (server != null) {
            message.accept(server);
        } else if (!stopping) {
            // This node is still preparing its ranks.
            channel.loop().schedule(Duration.ofMillis(50), () -> toServer(message));
        }
    }

    /** No rank is declared dead before all have been in a fence, so the server is there. */
    void onDead(List<Integer> ranks) {
        Server server = pmix;
        if (server != null) {
            server.onDead(ranks);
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

    /** Where a process's data can be had without a fence, and through which ranks hear of deaths. */
    public interface Server {
        void onFetch(PeerMessage.Fetch fetch);

        void onFetched(PeerMessage.Fetched answer);

        void onDead(List<Integer> ranks);
    }
}
