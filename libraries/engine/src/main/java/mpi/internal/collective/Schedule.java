package mpi.internal.collective;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Supplier;
import mpi.internal.Failure;
import mpi.internal.data.Reduction;
import mpi.internal.data.Region;
import mpi.internal.engine.CompoundOperation;
import mpi.internal.engine.Context;
import mpi.internal.engine.Engine;
import mpi.internal.engine.Operation;
import org.jspecify.annotations.Nullable;

/** A non-blocking collective: it notes down an algorithm's steps, and takes them once it is started. */
public final class Schedule extends CompoundOperation implements Exchange {
    private sealed interface Step {}

    private record Send(int target, Region data) implements Step {}

    private record Receive(int source, Region buffer) implements Step {}

    private record Await() implements Step {}

    private record Copy(Region from, Region to) implements Step {}

    private record Combine(Reduction reduction, Region left, Region right, Region result) implements Step {}

    private record Require(Supplier<@Nullable Failure> check) implements Step {}

    private final Engine engine;
    private final Context context;
    private final Context whole;
    private final boolean checked;
    private final int tag;
    private final Queue<Step> steps = new ArrayDeque<>();
    private final Queue<Operation> pending = new ArrayDeque<>();

    /** The only thread that may take the steps, if some of the memory is confined to it. */
    private @Nullable Thread owner;

    public Schedule(Engine engine, Context context) {
        this.engine = engine;
        this.context = context;
        this.whole = context.whole();
        this.checked = engine.checksCollectives(context);
        this.tag = context.collectiveTag();
    }

    public void start() {
        await();
        context.countCollective();
        engine.start(this);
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
        steps.add(new Send(target, noted(data)));
    }

    @Override
    public void receive(int source, Region buffer) {
        steps.add(new Receive(source, noted(buffer)));
    }

    @Override
    public void await() {
        steps.add(new Await());
    }

    @Override
    public void copy(Region from, Region to) {
        steps.add(new Copy(noted(from), noted(to)));
    }

    @Override
    public void combine(Reduction reduction, Region left, Region right, Region result) {
        steps.add(new Combine(reduction, noted(left), noted(right), noted(result)));
    }

    @Override
    public Region scratch(long bytes) {
        return Region.allocate(bytes);
    }

    @Override
    public void require(Supplier<@Nullable Failure> check) {
        await();
        steps.add(new Require(check));
    }

    @Override
    public String describe() {
        return pending.isEmpty() ? "a collective" : pending.element().describe();
    }

    @Override
    public int[] awaited() {
        return pending.isEmpty() ? super.awaited() : pending.element().awaited();
    }

    @Override
    public @Nullable Failure whyImpossible(boolean blocked) {
        for (Operation operation : pending) {
            Failure cause = operation.isDone() ? operation.failure() : operation.whyImpossible(true);
            if (cause != null) {
                return cause;
            }
        }
        return null;
    }

    @Override
    public void abandon(Failure why) {
        for (Operation operation = pending.poll(); operation != null; operation = pending.poll()) {
            engine.abandon(operation, why);
        }
        steps.clear();
        fail(why);
    }

    @Override
    protected boolean advance() {
        if (owner != null && !owner.equals(Thread.currentThread())) {
            return false;
        }
        boolean moved = false;
        while (!steps.isEmpty() && take(steps.element())) {
            steps.poll();
            moved = true;
        }
        if (steps.isEmpty()) {
            complete();
        }
        return moved;
    }

    /** Returns whether the step is over. */
    private boolean take(Step step) {
        if (step instanceof Send send) {
            pending.add(engine.send(whole, send.target(), tag, send.data(), false));
        } else if (step instanceof Receive receive) {
            pending.add(engine.receive(whole, receive.source(), tag, receive.buffer()));
        } else if (step instanceof Copy copy) {
            check(LocalSteps.copy(copy.from(), copy.to()));
        } else if (step instanceof Combine combine) {
            check(LocalSteps.combine(combine.reduction(), combine.left(), combine.right(), combine.result()));
        } else if (step instanceof Require require) {
            check(require.check().get());
        } else {
            while (!pending.isEmpty() && pending.element().isDone()) {
                pending.element().collect();
                check(pending.remove().failure());
            }
            return pending.isEmpty();
        }
        return true;
    }

    private Region noted(Region region) {
        if (region.isConfined()) {
            owner = Thread.currentThread();
        }
        return region;
    }

    private void check(@Nullable Failure outcome) {
        if (outcome != null) {
            abandon(outcome);
        }
    }
}
