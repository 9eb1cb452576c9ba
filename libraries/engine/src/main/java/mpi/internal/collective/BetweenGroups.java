package mpi.internal.collective;

import java.util.Arrays;
import mpi.internal.data.Reduction;
import mpi.internal.data.Region;
import mpi.internal.engine.Context;

/**
 * The collectives of an intercommunicator, in which data goes from each group to the other. Most work within a group,
 * and pass the result through the groups' ranks 0.
 */
final class BetweenGroups {
    private final Exchange both;
    private final GroupExchange local;
    private final int remoteStart;

    BetweenGroups(Exchange both) {
        this.both = both;
        this.local = GroupExchange.local(both);
        this.remoteStart = local.start() == 0 ? local.size() : 0;
    }

    void bcast(Region data, int root) {
        if (root == Context.ROOT) {
            both.send(remoteStart, data);
        } else if (root != Context.PROC_NULL) {
            if (local.rank() == 0) {
                both.receiveNow(remoteStart + root, data);
            }
            Broadcast.bcast(local, data, 0);
        }
    }

    void gather(Region own, Region[] blocks, int root) {
        if (root >= 0) {
            both.send(remoteStart + root, own);
        }
        for (int rank = 0; rank < blocks.length; rank++) {
            both.receive(remoteStart + rank, blocks[rank]);
        }
    }

    void scatter(Region[] blocks, Region own, int root) {
        if (root >= 0) {
            both.receive(remoteStart + root, own);
        }
        for (int rank = 0; rank < blocks.length; rank++) {
            both.send(remoteStart + rank, blocks[rank]);
        }
    }

    void allGather(Region own, Region[] blocks) {
        Region all = both.scratch(Arrays.stream(blocks).mapToLong(Region::size).sum());
        Region[] parts = new Region[blocks.length];
        long offset = 0;
        for (int rank = 0; rank < blocks.length; offset += blocks[rank++].size()) {
            parts[rank] = all.slice(offset, blocks[rank].size());
        }
        gather(own, local.rank() == 0 ? parts : Collectives.NO_BLOCKS, 0);
        both.await();
        Broadcast.bcast(local, all, 0);
        both.await();
        for (int rank = 0; rank < blocks.length; rank++) {
            both.copy(parts[rank], blocks[rank]);
        }
    }

    /** Returns a block for each rank of both groups; those for this rank's own group are empty. */
    Region[] forBoth(Region[] remote) {
        Region[] all = new Region[both.size()];
        Arrays.fill(all, Region.EMPTY);
        System.arraycopy(remote, 0, all, remoteStart, remote.length);
        return all;
    }

    void reduce(Region input, Region result, Reduction reduction, int root) {
        if (root == Context.ROOT) {
            both.receive(remoteStart, result);
        } else if (root != Context.PROC_NULL) {
            Region sum = reduceLocally(input, reduction);
            if (local.rank() == 0) {
                both.send(remoteStart + root, sum);
            }
        }
    }

    void allReduce(Region input, Region result, Reduction reduction) {
        Region sum = reduceLocally(input, reduction);
        if (local.rank() == 0) {
            both.swap(remoteStart, sum, remoteStart, result);
        }
        Broadcast.bcast(local, result, 0);
    }

    void reduceScatter(Region input, long[] starts, Region result, Reduction reduction) {
        Region all = both.scratch(input.size());
        allReduce(input, all, reduction);
        both.await();
        both.copy(all.slice(starts[local.rank()], result.size()), result);
    }

    private Region reduceLocally(Region input, Reduction reduction) {
        Region sum = local.rank() == 0 ? both.scratch(input.size()) : Region.EMPTY;
        Reduce.reduce(local, input, sum, reduction, 0);
        both.await();
        return sum;
    }
}
