package mpi.internal.engine;

import mpi.internal.Failure;
import org.jspecify.annotations.Nullable;

/**
 * Something that a thread can wait for. It changes only under the engine's lock, and not at all once it is done; so a
 * thread for which {@link Engine#await} or {@link Engine#test} has found it done may read it freely.
 */
public abstract class Operation {
    /** One that needed no waiting. */
    public static final Operation DONE = new Operation() {
        @Override
        public boolean isDone() {
            return true;
        }

        @Override
        public String describe() {
            return "nothing";
        }
    };

    static final int[] NOBODY_KNOWN = {};

    private boolean done;
    private boolean cancelled;
    private @Nullable Failure failure;

    protected Operation() {}

    public boolean isDone() {
        return done;
    }

    public final boolean isCancelled() {
        return cancelled;
    }

    public final @Nullable Failure failure() {
        return failure;
    }

    /** Says what is awaited, as in "a message from rank 3". */
    public abstract String describe();

    /** The same for the report of a long wait, with what else may help. */
    public String explain() {
        return describe();
    }

    /** The processes of which one must make an MPI call before this can be done; none if that is not sure. */
    public int[] awaited() {
        return NOBODY_KNOWN;
    }

    /** The thread that takes the result calls this first. It alone may be able to write the user's memory. */
    public void collect() {}

    /**
     * Says why this can never be done, if that is so for a reason of which no event will tell it.
     *
     * @param blocked whether the caller is stuck until it is done; if not, it may yet mean to cancel it
     */
    public @Nullable Failure whyImpossible(boolean blocked) {
        return null;
    }

    /** Fails this, and takes it out of whatever queue it waits in. */
    public void abandon(Failure why) {
        fail(why);
    }

    /** Withdraws this, unless it is too late. Either way it becomes done. */
    void cancel() {}

    protected final void complete() {
        done = true;
    }

    protected final void fail(Failure why) {
        if (!done) {
            failure = why;
            done = true;
        }
    }

    final void completeCancelled() {
        cancelled = true;
        done = true;
    }

    final void reset() {
        done = false;
        cancelled = false;
        failure = null;
    }
}
