package mpi;

import mpi.internal.comm.Contexts;
import mpi.internal.engine.Context;

/** A communicator between two groups. Ranks in its calls are those of the remote group. */
public class Intercomm extends Comm {
    Intercomm(Context context) {
        super(context);
    }

    /** Returns the number of ranks in the remote group. */
    public int Remote_size() throws MPIException {
        return context().size();
    }

    /** Returns the remote group. */
    public Group Remote_group() throws MPIException {
        return new Group(context().members());
    }

    /** Returns a communicator of both groups, in which the one that says {@code high} comes second. Collective. */
    public Intracomm Merge(boolean high) throws MPIException {
        return new Intracomm(MPI.attempt(() -> Contexts.merge(collectives(), high)));
    }

    @Override
    Comm with(Context other) {
        return new Intercomm(other);
    }
}
