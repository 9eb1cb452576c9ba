package mpi;

import mpi.internal.collective.NeighbourRanks;

/** This rank's edges in a distributed graph. */
public final class DistGraphNeighbors {
    private final int[] sources;
    private final int[] sourceWeights;
    private final int[] destinations;
    private final int[] destWeights;
    private final boolean weighted;

    DistGraphNeighbors(int[] sources, int[] sourceWeights, int[] destinations, int[] destWeights, boolean weighted) {
        this.sources = sources;
        this.sourceWeights = sourceWeights;
        this.destinations = destinations;
        this.destWeights = destWeights;
        this.weighted = weighted;
    }

    /** Returns the number of edges that lead here. */
    public int getInDegree() {
        return sources.length;
    }

    /** Returns the number of edges that start here. */
    public int getOutDegree() {
        return destinations.length;
    }

    /** Returns whether the graph was given weights; if not, each is 1. */
    public boolean isWeighted() {
        return weighted;
    }

    /** Returns where an incoming edge starts. */
    public int getSource(int i) {
        return sources[i];
    }

    /** Returns the weight of an incoming edge. */
    public int getSourceWeight(int i) {
        return sourceWeights[i];
    }

    /** Returns where an outgoing edge leads. */
    public int getDestination(int i) {
        return destinations[i];
    }

    /** Returns the weight of an outgoing edge. */
    public int getDestinationWeight(int i) {
        return destWeights[i];
    }

    NeighbourRanks neighbours() {
        return new NeighbourRanks(sources, destinations, false);
    }
}
