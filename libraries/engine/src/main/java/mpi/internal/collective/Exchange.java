package mpi.internal.collective;

import java.util.function.Supplier;
import mpi.internal.Failure;
import mpi.internal.data.Reduction;
import mpi.internal.data.Region;
import mpi.internal.engine.Context;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part in one collective call: the steps that an algorithm is written in. {@link Immediate} takes each as it
 * comes, and {@link Schedule} notes them down for later; so an algorithm must never look at the data.
 */
public sealed interface Exchange permits Immediate, Schedule, GroupExchange {
    /** That of the communicator. On an intercommunicator, ranks count as in its {@link Context#whole}. */
    Context context();

    /** Whether ranks are to check that they all make the same call. */
    boolean isChecked();

    int rank();

    int size();

    /** Starts a send. The data must stay as it is until the next {@link #await}. */
    void send(int target, Region data);

    /** Starts a receive. The data is there after the next {@link #await}. */
    void receive(int source, Region buffer);

    void await();

    void copy(Region from, Region to);

    void combine(Reduction reduction, Region left, Region right, Region result);

    /** Returns working space that lasts until the call ends. */
    Region scratch(long bytes);

    /** Looks at the data that the steps so far have brought, and ends the call if that gives a failure. */
    void require(Supplier<@Nullable Failure> check);

    default void sendNow(int target, Region data) {
        send(target, data);
        await();
    }

    default void receiveNow(int source, Region buffer) {
        receive(source, buffer);
        await();
    }

    default void swap(int target, Region data, int source, Region buffer) {
        send(target, data);
        receive(source, buffer);
        await();
    }

    /** Returns the rank that is so many places on from this one, round the ring. */
    default int neighbour(int distance) {
        return Math.floorMod(rank() + distance, size());
    }
}
