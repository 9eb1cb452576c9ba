package mpi.internal.collective;

import java.util.ArrayList;
import java.util.List;
import mpi.internal.Failure;
import mpi.internal.data.Memory;
import mpi.internal.data.Reduction;
import mpi.internal.data.Region;
import mpi.internal.engine.Context;
import mpi.internal.engine.Engine;
import mpi.internal.engine.Operation;
import org.jspecify.annotations.Nullable;

/** A blocking collective. After a step has failed the rest do nothing, and {@link #finish} gives the failure. */
public final class Immediate implements Exchange {
    private static final ThreadLocal<Workspace> WORKSPACE = new ThreadLocal<>() {
        @Override
        protected Workspace initialValue() {
            return new Workspace();
        }
    };

    private final Engine engine;
    private final Context context;
    private final int tag;
    private final Workspace workspace = WORKSPACE.get();
    private long scratchUsed;
    private @Nullable Failure failure;

    public Immediate(Engine engine, Context context) {
        this.engine = engine;
        this.context = context;
        this.tag = context.collectiveTag();
    }

    public @Nullable Failure finish() {
        await();
        context.countCollective();
        if (workspace.scratch.size() > Workspace.MAX_KEPT_BYTES) {
            workspace.scratch = Memory.allocate(0);
        }
        return failure;
    }

    @Override
    public int rank() {
        return context.rank();
    }

    @Override
    public int size() {
        return context.size();
    }

    @Override
    public void send(int target, Region data) {
        if (failure == null) {
            workspace.pending.add(engine.send(context, target, tag, data, false));
        }
    }

    @Override
    public void receive(int source, Region buffer) {
        if (failure == null) {
            workspace.pending.add(engine.receive(context, source, tag, buffer));
        }
    }

    @Override
    public void await() {
        List<Operation> pending = workspace.pending;
        for (int i = 0; i < pending.size(); i++) {
            Operation operation = pending.get(i);
            if (failure == null) {
                engine.await(operation);
                failure = operation.failure();
            } else {
                engine.abandon(operation, failure);
                // A send that is still under way may go on reading it.
                workspace.scratch = Memory.allocate(0);
            }
        }
        pending.clear();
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
    public Region scratch(long bytes) {
        long offset = scratchUsed;
        scratchUsed += (bytes + Long.BYTES - 1) & -Long.BYTES;
        if (scratchUsed > workspace.scratch.size()) {
            workspace.scratch = Memory.allocate(scratchUsed);
        }
        return Region.of(workspace.scratch, offset, bytes);
    }

    /** What a thread keeps from one call to the next. */
    private static final class Workspace {
        static final long MAX_KEPT_BYTES =
                Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 16);

        final List<Operation> pending = new ArrayList<>();
        Memory scratch = Memory.allocate(0);
    }
}
