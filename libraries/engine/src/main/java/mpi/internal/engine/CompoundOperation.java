package mpi.internal.engine;

/** An operation made of others, which goes on whenever a thread of the application waits or tests for anything. */
public abstract class CompoundOperation extends Operation {
    protected CompoundOperation() {}

    /**
     * Whether it serves other ranks, and so has to go on while the application computes. It runs none of the user's
     * code.
     */
    protected boolean isService() {
        return false;
    }

    /** Does what can be done now, under the engine's lock, and returns whether that was anything. */
    protected abstract boolean advance();
}
