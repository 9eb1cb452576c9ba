package mpi;

/** A graph, as it was given. */
@SuppressWarnings("checkstyle:MemberName")
public class GraphParms {
    /** For each node, how many edges it and those before it have. */
    public int[] index;

    /** The neighbours of each node in turn. */
    public int[] edges;

    GraphParms(int[] index, int[] edges) {
        this.index = index;
        this.edges = edges;
    }
}
