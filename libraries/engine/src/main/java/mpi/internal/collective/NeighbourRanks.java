package mpi.internal.collective;

/**
 * The ranks from which one rank of a topology receives, and to which it sends.
 *
 * @param isGrid whether they come in pairs, below and above on each axis
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
public record NeighbourRanks(int[] sources, int[] targets, boolean isGrid) {}
