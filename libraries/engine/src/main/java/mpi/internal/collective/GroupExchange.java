package mpi.internal.collective;

import java.util.function.Supplier;
import mpi.internal.Failure;
import mpi.internal.data.Reduction;
import mpi.internal.data.Region;
import mpi.internal.engine.Context;
import org.jspecify.annotations.Nullable;

/** One group's part of an exchange on an intercommunicator, so that the usual algorithms can run within the group. */
record GroupExchange(Exchange both, int start, int size) implements Exchange {
    static GroupExchange local(Exchange both) {
        return new GroupExchange(
                both, both.rank() - both.context().rank(), both.context().localMembers().length);
    }

    @Override
    public Context context() {
        return both.context();
    }

    @Override
    public boolean isChecked() {
        return both.isChecked();
    }

    @Override
    public int rank() {
        return both.rank() - start;
    }

    @Override
    public void send(int target, Region data) {
        both.send(start + target, data);
    }

    @Override
    public void receive(int source, Region buffer) {
        both.receive(start + source, buffer);
    }

    @Override
    public void await() {
        both.await();
    }

    @Override
    public void copy(Region from, Region to) {
        both.copy(from, to);
    }

    @Override
    public void combine(Reduction reduction, Region left, Region right, Region result) {
        both.combine(reduction, left, right, result);
    }

    @Override
    public Region scratch(long bytes) {
        return both.scratch(bytes);
    }

    @Override
    public void require(Supplier<@Nullable Failure> check) {
        both.require(check);
    }
}
