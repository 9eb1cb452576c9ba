package mpi;

import mpi.internal.collective.NeighbourRanks;
import org.jspecify.annotations.Nullable;

/** A communicator whose ranks form a graph: one that every rank knows whole, or a distributed one. */
public final class GraphComm extends Intracomm {
    // One of the two is set.
    private final @Nullable GraphParms whole;
    private final @Nullable DistGraphNeighbors distributed;

    GraphComm(@Nullable GraphParms whole, @Nullable DistGraphNeighbors distributed) {
        this.whole = whole;
        this.distributed = distributed;
    }

    @Override
    public GraphComm dup() throws MPIException {
        return (GraphComm) super.dup();
    }

    @Override
    public GraphComm dupWithInfo(@Nullable Info info) throws MPIException {
        return (GraphComm) super.dupWithInfo(info);
    }

    @Override
    public GraphComm iDup() throws MPIException {
        return (GraphComm) super.iDup();
    }

    @Override
    public GraphComm clone() {
        return (GraphComm) super.clone();
    }

    /** Returns the graph, unless it is distributed. */
    public GraphParms getDims() throws MPIException {
        if (whole == null) {
            throw error(MPI.ERR_TOPOLOGY, "the graph is distributed: use getDistGraphNeighbors");
        }
        return whole;
    }

    /** Returns any rank's neighbours, unless the graph is distributed. */
    public int[] getNeighbors(int rank) throws MPIException {
        return getDims().neighboursOf(arguments.rank(rank));
    }

    /** Returns this rank's edges in a distributed graph. */
    public DistGraphNeighbors getDistGraphNeighbors() throws MPIException {
        if (distributed == null) {
            throw error(MPI.ERR_TOPOLOGY, "the graph is not distributed: use getNeighbors");
        }
        return distributed;
    }

    /** Returns the rank that this one would have in such a graph, or {@link MPI#UNDEFINED}. */
    public int map(int[] index, int[] edges) throws MPIException {
        return rankAmongFirst(Graphs.whole(index, edges, this).getIndexCount());
    }

    @Override
    Comm newUnboundCopy() {
        return new GraphComm(whole, distributed);
    }

    @Override
    int topology() {
        return whole != null ? MPI.GRAPH : MPI.DIST_GRAPH;
    }

    @Override
    NeighbourRanks neighbours() {
        if (distributed != null) {
            return distributed.neighbours();
        }
        int[] ranks = getNeighbors(getRank());
        return new NeighbourRanks(ranks, ranks, false);
    }
}
