package mpi.internal.collective;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import mpi.internal.FailedCall;
import mpi.internal.Failure;
import mpi.internal.data.Memory;
import mpi.internal.data.Reduction;
import mpi.internal.data.Region;
import mpi.internal.engine.Context;
import mpi.internal.engine.Engine;
import mpi.internal.engine.Operation;
import mpi.internal.engine.Receive;
import org.jspecify.annotations.Nullable;

/**
 * A communicator's blocking collectives, one after another. After a step has failed the rest do nothing, and {@link
 * #finish} gives the failure. It keeps what a short call needs, so that the next allocates nothing.
 */
public final class Immediate implements Exchange {
    private static final int KEPT = 8;
    private static final int SHORT_BYTES = 4 << 10;
    private static final long MAX_KEPT_BYTES =
            Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 16);

    /** For long calls. A thread has one for all communicators. */
    private static final ThreadLocal<@Nullable Memory> WORKSPACE = new ThreadLocal<>();

    private final Engine engine;
    private final Context context;
    private final Context whole;
    private final boolean checked;
    private final List<Operation> pending = new ArrayList<>();
    private final @Nullable Receive[] receives = new Receive[KEPT];
    private final @Nullable Region[] shortScratch = new Region[KEPT];
    private int tag;
    private int receivesUsed;
    private int shortScratchUsed;
    private long workspaceUsed;
    private @Nullable Failure failure;

    public Immediate(Engine engine, Context context) {
        this.engine = engine;
        this.context = context;
        this.whole = context.whole();
        this.checked = engine.checksCollectives(context);
    }

    public Immediate begin() {
        tag = whole.collectiveTag();
        shortScratchUsed = 0;
        workspaceUsed = 0;
        failure = null;
        return this;
    }

    public @Nullable Failure finish() {
        await();
        whole.countCollective();
        if (workspaceUsed > MAX_KEPT_BYTES) {
            WORKSPACE.remove();
        }
        return failure;
    }

    /** Makes a whole call, and throws its failure as a {@link FailedCall}. */
    public void run(Consumer<Exchange> steps) {
        steps.accept(begin());
        FailedCall.throwIf(finish());
    }

    @Override
    public Context context() {
        return context;
    }

    @Override
    public boolean isChecked() {
        return checked;
    }

    @Override
    public int rank() {
        return whole.rank();
    }

    @Override
    public int size() {
        return whole.size();
    }

    @Override
    public void send(int target, Region data) {
        if (failure == null) {
            pending.add(engine.send(whole, target, tag, data, false));
        }
    }

    @Override
    public void receive(int source, Region buffer) {
        if (failure == null) {
            Receive receive =
                    engine.receive(receivesUsed < KEPT ? receives[receivesUsed] : null, whole, source, tag, buffer);
            if (receivesUsed < KEPT) {
                receives[receivesUsed++] = receive;
            }
            pending.add(receive);
        }
    }

    @Override
    public void await() {
        for (int i = 0; i < pending.size(); i++) {
            Operation operation = pending.get(i);
            if (failure == null) {
                engine.await(operation);
                failure = operation.failure();
            } else {
                engine.abandon(operation, failure);
            }
            if (operation instanceof Receive receive && operation.failure() == null) {
                receive.release();
            }
        }
        pending.clear();
        receivesUsed = 0;
        if (failure != null) {
            // A send that is still under way may go on reading them.
            WORKSPACE.remove();
            Arrays.fill(shortScratch, null);
        }
    }

    @Override
    public void copy(Region from, Region to) {
        if (failure == null) {
            failure = LocalSteps.copy(from, to);
        }
    }

    @Override
    public void combine(Reduction reduction, Region left, Region right, Region result) {
        if (failure == null) {
            failure = LocalSteps.combine(reduction, left, right, result);
        }
    }

    @Override
    public void require(Supplier<@Nullable Failure> check) {
        await();
        if (failure == null) {
            failure = check.get();
        }
    }

    @Override
    public Region scratch(long bytes) {
        if (bytes > SHORT_BYTES || shortScratchUsed == KEPT) {
            return inWorkspace(bytes);
        }
        Region kept = shortScratch[shortScratchUsed];
        if (kept == null || kept.size() != bytes) {
            kept = Region.allocate(bytes);
        }
        shortScratch[shortScratchUsed++] = kept;
        return kept;
    }

    private Region inWorkspace(long bytes) {
        long offset = workspaceUsed;
        workspaceUsed += (bytes + Long.BYTES - 1) & -Long.BYTES;
        Memory workspace = WORKSPACE.get();
        if (workspace == null || workspaceUsed > workspace.size()) {
            workspace = Memory.allocate(workspaceUsed);
            WORKSPACE.set(workspace);
        }
        return Region.of(workspace, offset, bytes);
    }
}
