package mpi;

import java.util.Arrays;
import mpi.internal.engine.Context;

/** A communicator whose ranks are the nodes of a graph. */
public class Graphcomm extends Intracomm {
    private final int[] index;
    private final int[] edges;

    Graphcomm(Context context, int[] index, int[] edges) {
        super(context);
        this.index = index;
        this.edges = edges;
    }

    @Override
    public int Topo_test() throws MPIException {
        return MPI.GRAPH;
    }

    /** Returns the graph. */
    public GraphParms Get() throws MPIException {
        return new GraphParms(index.clone(), edges.clone());
    }

    /** Returns a rank's neighbours. */
    public int[] Neighbours(int rank) throws MPIException {
        return Arrays.copyOfRange(edges, member(rank) == 0 ? 0 : index[rank - 1], index[rank]);
    }

    /** Returns the rank that this one would have in such a graph, or {@link MPI#UNDEFINED}. */
    public int Map(int[] newIndex, int[] newEdges) throws MPIException {
        return Rank() < newIndex.length ? Rank() : MPI.UNDEFINED;
    }

    @Override
    Comm with(Context other) {
        return new Graphcomm(other, index, edges);
    }
}
