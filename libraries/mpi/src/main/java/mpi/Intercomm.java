package mpi;

import mpi.internal.comm.Contexts;
import org.jspecify.annotations.Nullable;

/**
 * A communicator between two groups. Ranks in its calls are those of the remote group, and its collectives carry data
 * from each group to the other. In a call with a root, that rank gives {@link MPI#ROOT}, the rest of its group give
 * {@link MPI#PROC_NULL}, and the other group gives its rank.
 */
public final class Intercomm extends Comm {
    private static @Nullable Intercomm parent;

    Intercomm() {}

    /** Returns the intercommunicator to the job that has spawned this one. It {@link #isNull} if there is none. */
    public static synchronized Intercomm getParent() throws MPIException {
        Comm world = MPI.COMM_WORLD;
        if (parent == null) {
            world.session().parent.ifPresent(context -> context.rename("MPI_COMM_PARENT"));
            parent = world.adopt(new Intercomm(), world.session().parent.orElse(null));
        }
        return parent;
    }

    /** Returns the number of ranks in the remote group. */
    public int getRemoteSize() throws MPIException {
        return context().size();
    }

    /** Returns the remote group. */
    public Group getRemoteGroup() throws MPIException {
        return groupOf(context().members());
    }

    /** Returns a communicator of both groups, in which the one that says {@code high} comes second. Collective. */
    public Intracomm merge(boolean high) throws MPIException {
        return derive(new Intracomm(), both -> Contexts.merge(both, high));
    }

    @Override
    public Intercomm dup() throws MPIException {
        return (Intercomm) super.dup();
    }

    @Override
    public Intercomm dupWithInfo(@Nullable Info info) throws MPIException {
        return (Intercomm) super.dupWithInfo(info);
    }

    @Override
    public Intercomm iDup() throws MPIException {
        return (Intercomm) super.iDup();
    }

    @Override
    public Intercomm clone() {
        return (Intercomm) super.clone();
    }

    @Override
    public Intercomm shrink() throws MPIException {
        return (Intercomm) super.shrink();
    }

    @Override
    Comm newUnboundCopy() {
        return new Intercomm();
    }
}
